"""What Dreadfield raises at bad input, and how it words the cause."""

import difflib
import re
import tomllib
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

_ALIKE = 0.75
"""The share of letters that a slip of the fingers leaves in place. Any less, and `morale` is a slip for `move`."""


class InputError(ValueError):
    """Something a user gave us is wrong. The message is one line that names the cause.

    `where` is the table or key at fault, such as `red[2].models`, and `key` a key of it that the cause names.
    """

    def __init__(self, cause: str, where: str = "", key: str = "") -> None:
        super().__init__(printable(f"{where}: {cause}" if where else cause))
        self.cause, self.where, self.key = cause, where, key


class IllegalActionError(InputError):
    """A well-formed action that the rules do not allow now."""


def printable(message: str) -> str:
    """Messages quote users' text, which may hold line breaks or a terminal's escape codes."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in message)


def require(condition: object, where: str, cause: str) -> None:
    if not condition:
        raise InputError(cause, where)


def require_known(name: str, known: Collection[str], where: str, cause: str) -> None:
    if name not in known:
        raise InputError(f"{cause} {name!r}; {suggest(name, known)}", where)


@cache
def _players_words() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("players_words.toml").read_text("utf-8"))


def _plain(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name[:100].casefold().strip())


def meant(wrong: str, known: Iterable[str]) -> str | None:
    """The known name that `wrong` is a players' word for, or a misspelling of."""
    word, names = _plain(wrong), {_plain(name): name for name in sorted(known)}
    ours = [name for name, theirs in _players_words().items() if word in theirs and name in names]
    shuffled = [name for name in names if sorted(name) == sorted(word)]
    likely = [word] if word in names else ours or difflib.get_close_matches(word, names, 1, _ALIKE) or shuffled
    return names[likely[0]] if likely else None


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The cure for a name that does not exist."""
    names = sorted(set(known))
    longer = [name for name in names if wrong and f"-{_plain(wrong)}-" in f"-{_plain(name)}-"]
    if likely := meant(wrong, names) or (len(longer) == 1 and longer[0]):
        return f"did you mean {likely!r}?"
    listed = ", ".join((longer or names)[:24]) + (", ..." if len(longer or names) > 24 else "")
    return f"choose from {listed}" if names else "there are none to choose from"


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except (ValueError, RecursionError):
        return "a value too large to print"
    return text if len(text) <= 60 else f"{text[:57]}..."
