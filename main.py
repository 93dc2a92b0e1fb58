"""Shift Lab's entry point: a command, or the window."""

import gc
import io
import os
import signal
import sys
from pathlib import Path

from core.threads import limit_threads

FAILED, INTERRUPTED = 2, 130


def main() -> int:
    # Libraries print tracebacks, or swallow it, when a KeyboardInterrupt strikes their import.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    limit_threads()
    words = sys.argv[1:]
    if not words or (len(words) == 1 and _names_a_file(words[0])):
        return _window(Path(words[0]) if words else None)
    return _command(words)


def _window(file: Path | None) -> int:
    gc.disable()  # Collecting would slow the imports. From then on, gui/garbage.py collects.
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        from gui.requirements import NO_PLATFORM

        print(f"{error}\n{NO_PLATFORM}", file=sys.stderr)
        return FAILED
    from gui.app import run_window

    return run_window(file)


def _command(words: list[str]) -> int:
    from core.cli import run_command
    from core.errors import explain
    from core.files import remove_drafts

    def stop(*_: object) -> None:
        remove_drafts()
        os._exit(INTERRUPTED)

    signal.signal(signal.SIGINT, stop)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has ζ.
    try:
        try:
            return run_command(words)
        finally:
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # The reader, such as `head`, has seen enough.
            return 0
        print(f"shiftlab: The result could not be printed. {explain(error)}", file=sys.stderr)
        return FAILED


def _names_a_file(word: str) -> bool:
    from core.commands import COMMANDS

    if word in COMMANDS or word.startswith("-"):
        return False
    return bool(Path(word).suffix) or Path(word).exists()


if __name__ == "__main__":
    sys.exit(main())
