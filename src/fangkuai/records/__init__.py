"""What outlives a game: saves, replays, history and exports, and the interface that stores them."""
