"""Failures that a user is meant to read."""


class Refusal(Exception):
    """A request that cannot be met. The message is a plain sentence: what, and why."""


def describe(error: BaseException) -> str:
    """Any failure as a sentence for the window or the terminal."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this job."
    return f"Something unexpected went wrong ({type(error).__name__}: {error})."
