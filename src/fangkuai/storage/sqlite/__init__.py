"""The store of the window, the terminal and the commands. A browser never loads it."""
