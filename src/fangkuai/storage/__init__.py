"""What the player keeps: records, unfinished games, settings and files of their own."""
