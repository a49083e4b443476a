"""A view as the six draw operations, with effects and the places that answer to a pointer."""
