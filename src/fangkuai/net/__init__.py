"""A room as its members see it: the messages, and the state of one client. Nothing here does I/O."""
