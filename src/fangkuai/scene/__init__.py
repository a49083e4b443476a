"""What the player sees: turns the app's view into a list of draw operations, and pointers into input."""
