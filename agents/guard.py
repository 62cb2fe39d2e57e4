"""Calling a user's player, and reporting one that raises, exits, hangs or answers nonsense.

An exception passes through a `UsersCall` as itself, so that the user's own program can still catch it. A command or a
server turns it into one message with `explained`, or runs the work under `watched`, which also gives up on a hang.
"""

import hashlib
import json
import math
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from types import FrameType, TracebackType
from typing import Any, TypeVar

from dreadfield.engine import Battle, IllegalActionError, InputError
from dreadfield.engine.inputs.errors import quoted
from dreadfield.engine.inputs.files import write_whole
from dreadfield.engine.jit import cache

T = TypeVar("T")
MOVE_SECONDS = "DREADFIELD_MOVE_SECONDS"
THREAD_NAME = "dreadfield-players"
_USUAL_SECONDS = 30
_POLL_SECONDS = 0.1
_MOST_FRAMES = 12
_NOT_THE_USERS = ("dreadfield.", "importlib", "threading")
_STOPS_THE_CLOCK = ("numba.core", "llvmlite", "dreadfield.engine.jit.building", "dreadfield.engine.jit.cache", "bdb")
"""Time spent compiling, or in a debugger, is not the player's."""
_FAILURE = "_dreadfield_failure"
_CALLS: dict[int | None, "UsersCall"] = {}
"""The call that each thread is in."""


@dataclass(frozen=True)
class Failure:
    """Plain data, so that it can come back from another machine."""

    cause: str
    frames: str
    position: dict[str, Any] | None

    def error(self) -> "PlayerError":
        """Saves the position."""
        if self.position is None:
            return PlayerError(self.cause, self)
        text = json.dumps(self.position)
        path = cache.folder() / "failures" / f"position-{hashlib.sha256(text.encode()).hexdigest()[:12]}.json"
        try:
            write_whole(path, text)
        except InputError as error:
            return PlayerError(f"{self.cause}; the position was not saved: {error}", self)
        return PlayerError(f"{self.cause}; the position is saved in {path}", self)


class PlayerError(InputError):
    """A user's player failed. The message is one line, and `frames` is the traceback of the user's own code."""

    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure, self.frames = failure, failure.frames

    def __reduce__(self) -> tuple[Any, ...]:
        return PlayerError, (str(self), self.failure)


class UsersCall:
    """A `with` block in which a user's code runs.

    `position` gives the seed of the battle and what the player is shown. `function` is named if no frame can be.
    """

    def __init__(
        self, name: str, position: Callable[[], tuple[int, Battle]] | None = None, function: object = None
    ) -> None:
        self.name, self._position, self._function = name, position, function
        self.seconds = 0.0
        """For how long a watcher has seen it run."""

    def __enter__(self) -> None:
        _CALLS.setdefault(threading.get_ident(), self)  # A player may consult another, but the outer one is to blame.

    def __exit__(self, _kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if _CALLS[threading.get_ident()] is not self:
            return
        del _CALLS[threading.get_ident()]
        frames = _own_frames(traceback.walk_tb(trace)) if error else []
        if isinstance(error, SystemExit):  # Left alone, it would end the program without a word.
            raise self.failure(f"{self.name} called exit({quoted(error.code)})", frames).error() from None
        if isinstance(error, Exception):
            ours = isinstance(error, IllegalActionError) and not frames
            cause = str(error) if ours else f"{self.name} raised {type(error).__name__}: {str(error)[:500]}"
            vars(error)[_FAILURE] = failure = self.failure(cause.removesuffix(": "), frames)
            with suppress(AttributeError):  # A frozen dataclass.
                error.add_note(failure.cause)

    def failure(self, cause: str, frames: list[traceback.FrameSummary]) -> Failure:
        if frames:
            cause += f" (at {frames[-1].filename}:{frames[-1].lineno})"
        elif code := getattr(self._function, "__code__", None):
            frames = [traceback.FrameSummary(code.co_filename, code.co_firstlineno, code.co_name)]
        listing = "".join(traceback.format_list(frames))
        if self._position is None:
            return Failure(cause, listing, None)
        from dreadfield.engine.saves import battle_to_data

        seed, battle = self._position()
        cause += f", as {battle.to_move} in turn {battle.turn} of {battle.scenario.name!r} with the battle seed {seed}"
        return Failure(cause, listing, battle_to_data(battle))


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _own_frames(frames: Iterable[tuple[FrameType, int]]) -> list[traceback.FrameSummary]:
    own = [(frame, line) for frame, line in frames if not _module_of(frame).startswith(_NOT_THE_USERS)]
    if len(own) > _MOST_FRAMES:
        own = own[: _MOST_FRAMES // 2] + own[-_MOST_FRAMES // 2 :]
    return [traceback.FrameSummary(_file_of(frame), line, frame.f_code.co_name) for frame, line in own]


def _file_of(frame: FrameType) -> str:
    """Code that was pickled for a cluster has lost its file's name."""
    name = frame.f_code.co_filename
    return f"<module {_module_of(frame)}>" if name == "<dynamic-code>" else name


def explained(error: Exception) -> Exception:
    """A `PlayerError` if it came from a user's player, and otherwise the error itself."""
    failure: Failure | None = vars(error).get(_FAILURE)
    return failure.error() if failure else error


def move_seconds() -> float:
    """How long a user's player may take over a move."""
    text = os.environ.get(MOVE_SECONDS) or str(_USUAL_SECONDS)
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text) or math.inf
    raise InputError(f"{MOVE_SECONDS} is a number of seconds, or 0 for no limit, not {quoted(text)}")


def fulfil(future: Future[T], work: Callable[[], T]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)


def result_of(future: Future[T], threads: Iterable[threading.Thread], limit: float) -> T:
    """Waits, unless a user's player on one of these threads takes more than `limit` seconds over a move."""
    while not wait([future], _POLL_SECONDS).done:
        for thread in threads:
            if call := _CALLS.get(thread.ident):
                stacks = {ident: list(traceback.walk_stack(top)) for ident, top in sys._current_frames().items()}
                modules = (_module_of(frame) for stack in stacks.values() for frame, _ in stack)
                call.seconds += 0 if any(name.startswith(_STOPS_THE_CLOCK) for name in modules) else _POLL_SECONDS
                if call.seconds > limit:
                    cause = f"{call.name} has not moved in {limit:g} seconds, the limit that {MOVE_SECONDS} sets"
                    raise call.failure(cause, _own_frames(reversed(stacks.get(thread.ident or 0, [])))).error()
    return future.result()


def watched(work: Callable[[], T], limit: float | None = None) -> T:
    """Do work in which a user's player may move, and raise `PlayerError` if it fails in any way.

    The work runs on a thread of its own, which is left behind at a hang or at Ctrl-C.
    """
    future, limit = Future[T](), limit or move_seconds()
    thread = threading.Thread(target=fulfil, args=(future, work), name=THREAD_NAME, daemon=True)
    thread.start()
    try:
        return result_of(future, [thread], limit)
    except Exception as error:
        raise explained(error) from error.__cause__
