"""The error that bad data raises."""


class DataError(ValueError):
    """Data that cannot be analysed as it is. The message names the cause and the remedy."""


class MissingValuesWarning(UserWarning):
    """Rows were left out because a value is missing in them."""
