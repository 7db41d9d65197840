"""The error that bad data raises."""


class DataError(ValueError):
    """Data that cannot be analysed as it is. The message names the cause and the remedy.

    Attributes
    ----------
    options : tuple of str
        The options that can answer it, such as ``("na_values",)``; empty if none can.
    """

    def __init__(self, message: str, *, options: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.options = options


class MissingValuesWarning(UserWarning):
    """Rows were left out because a value is missing in them."""
