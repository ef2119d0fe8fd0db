"""The one error that callers catch."""


class SplitbenchError(Exception):
    """Base of every error that a user can cause. The message names the cause and a way on."""
