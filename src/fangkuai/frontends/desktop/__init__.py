"""The game in a window, with pygame-ce."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "fangkuai")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # Or Windows stretches the picture.
os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # An input method's list of candidates, in the name field.
