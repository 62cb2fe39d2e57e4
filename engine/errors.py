"""What Dreadfield raises at bad input, and how it words the cause."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something a user gave us is wrong. The message is one line that names the cause."""


class IllegalActionError(InputError):
    """A well-formed action that the rules do not allow now."""


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The cure for a name that does not exist."""
    names = sorted(known)
    if close := difflib.get_close_matches(wrong, names, 1):
        return f"did you mean {close[0]!r}?"
    listed = ", ".join(names[:24]) + (", ..." if len(names) > 24 else "")
    return f"choose from {listed}" if names else "there are none to choose from"
