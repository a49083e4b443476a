"""Anyone's bot as a player: Python files, the Tetris Bot Protocol both ways, and duels."""
