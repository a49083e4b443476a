"""The rules of play. No clock, no files, no global state: rules, seed and timed inputs decide a game."""
