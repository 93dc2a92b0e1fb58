"""Speed, memory and the long statistical checks. Run one as `python -m benchmarks.NAME`."""

from core.threads import limit_threads

limit_threads()
