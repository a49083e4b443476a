"""One module a screen. Each describes itself as a `View`, which every front end can show."""
