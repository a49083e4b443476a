"""Rooms, and the files of the site, on one port. Only `serving` and `files` know of the network."""
