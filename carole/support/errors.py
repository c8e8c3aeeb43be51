"""The error for a user's mistake, which every layer may raise."""


class InputError(ValueError):
    """A file or an argument cannot be used. The message is one line, with cause and place."""


class TooShallow(InputError):
    """A search has found that no strategy finishes within the limit on depth."""
