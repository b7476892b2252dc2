"""The one exception that users are meant to read."""


class TfgecError(Exception):
    """A problem that the user can mend. The command prints its message with no traceback."""
