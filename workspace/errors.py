"""Errors that a user can mend. The command line prints one line; HTTP returns problem+json."""


class GlossatorError(ValueError):
    """The message names the cause and the fix."""


class LimitError(GlossatorError):
    """Input past a limit; the message names the setting."""
