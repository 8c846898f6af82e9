"""The errors that users see without a traceback."""


class VerityError(Exception):
    """An error that the user can correct. The message is one line with the cause and the remedy."""


class InvalidSourceError(VerityError):
    """A source cannot be ingested as it is, so a retry on the same content would fail again."""


class LockedError(VerityError):
    """Another program has a database file open for writing."""


def get_first_line(error: BaseException) -> str:
    """Return the first line of the message of `error`, or the name of its class if the message is empty."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
