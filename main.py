"""Shift Lab's entry point: a command, or the window."""

import io
import os
import sys
from pathlib import Path

from core.cli import COMMANDS, run_command
from core.threads import limit_threads


def main() -> int:
    limit_threads()
    words = sys.argv[1:]
    if not words or (len(words) == 1 and _names_a_file(words[0])):
        from gui.app import run_window

        return run_window(Path(words[0]) if words else None)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has ζ.
    try:
        return run_command(words)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _names_a_file(word: str) -> bool:
    if word in COMMANDS or word.startswith("-"):
        return False
    return bool(Path(word).suffix) or Path(word).is_file()


if __name__ == "__main__":
    sys.exit(main())
