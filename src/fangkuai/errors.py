"""The one exception that bad input raises."""


class FangkuaiError(ValueError):
    """Bad input. The message names the cause and is fit to show to a player."""
