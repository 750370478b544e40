"""The exception type for errors that are shown to users."""


class GecfixError(Exception):
    """An error in the input, the settings or the environment. The message names the cause."""


def describe_error(error: BaseException) -> str:
    """Return the message of `error`, without the errno and file name that `OSError` adds."""
    return getattr(error, "strerror", None) or str(error)
