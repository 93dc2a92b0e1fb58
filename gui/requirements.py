"""What the window needs from the system. This module must load even where Qt does not."""

NO_PLATFORM = """\
Shift Lab could not open a window. It needs a display, and on Linux some system libraries.
On Debian or Ubuntu:
  sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 \\
    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 \\
    libxcb-xkb1
The commands need neither: see --help."""
