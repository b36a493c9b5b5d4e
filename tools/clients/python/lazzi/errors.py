"""What can go wrong."""


class LazziError(Exception):
    """The base of this package's errors."""


class Refused(LazziError):
    """The cluster answered with an error. The protocol lists each `code`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class NoReply(LazziError, TimeoutError):
    """Nothing came in time. The request may still take effect."""
