"""Two ways to lay out the same view."""
