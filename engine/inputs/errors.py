"""What Dreadfield raises at bad input, and how it words the cause."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something a user gave us is wrong. The message is one line that names the cause."""

    def __init__(self, message: str) -> None:
        # Messages quote users' text, which may hold line breaks or a terminal's escape codes.
        super().__init__("".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in message))


class IllegalActionError(InputError):
    """A well-formed action that the rules do not allow now."""


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The cure for a name that does not exist."""
    names = {name.casefold(): name for name in sorted(known)}
    if close := difflib.get_close_matches(wrong[:100].casefold(), names, 1):
        return f"did you mean {names[close[0]]!r}?"
    listed = ", ".join(list(names.values())[:24]) + (", ..." if len(names) > 24 else "")
    return f"choose from {listed}" if names else "there are none to choose from"


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except (ValueError, RecursionError):
        return "a value too large to print"
    return text if len(text) <= 60 else f"{text[:57]}..."
