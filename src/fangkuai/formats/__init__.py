"""Values to text and back: saves, replays and fumen."""
