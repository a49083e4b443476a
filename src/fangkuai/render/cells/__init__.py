"""A view as character cells."""
