"""Jobs and players as bytes, and running them on a cluster's node."""

import hashlib
import json
import pickle
import sys
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import cast

import cloudpickle
import numpy as np

from dreadfield.agents.guard import UsersCall, explained, watched
from dreadfield.engine import InputError
from dreadfield.evaluation.running.contenders import Contender, Loaded
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.running.sources import USERS_FILES, file_of

Parcel = bytes | frozenset[str] | None
"""A player itself; or the digests of its files, if the node must import it; or nothing, if it is built in."""


def pack_job(job: Games) -> bytes:
    """All but its players, which are large and are sent only once."""
    settings = {field.name: getattr(job, field.name) for field in fields(job)}
    sides = [(each.source, each.doctrine) for each in (settings.pop("first"), settings.pop("second"))]
    return cast(bytes, cloudpickle.dumps((type(job), settings, sides)))


def pack_player(contender: Contender) -> Parcel:
    """As it is loaded here, with the user's own modules that it needs."""
    if contender.is_built_in:
        return None
    modules = _users_modules() if contender.is_users_code else []
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cast(bytes, cloudpickle.dumps(contender.loaded))
    except Exception:  # It holds a lock, a connection or the like, and each says so in its own way.
        return frozenset(map(_digest_of, USERS_FILES.own()))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _users_modules() -> list[ModuleType]:
    own = USERS_FILES.own()
    return [
        module
        for name, module in sys.modules.copy().items()
        if file_of(module) in own and module.__name__ == name and not name.startswith("dreadfield.")
    ]


def _digest_of(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


@lru_cache(maxsize=64)
def _unpack_player(source: str, parcel: Parcel) -> Loaded | None:
    if isinstance(parcel, bytes):
        with UsersCall(f"on a node of the cluster, {source}"):
            return cast(Loaded, pickle.loads(parcel))
    if parcel is None:
        return None
    before, cure = USERS_FILES.own(), f"{source} cannot be pickled, so every node needs the same files as this machine"
    try:
        loaded = Contender(source).loaded
    except InputError as error:
        raise InputError(f"--ray: {cure}; on one, {error}") from None
    if others := sorted(path for path in USERS_FILES.own() - before if _digest_of(path) not in parcel):
        raise InputError(f"--ray: {cure}; on one, {others[0]} differs")
    return loaded


def run_packed(packed: bytes, first: Parcel, second: Parcel, seconds: float) -> Tally | InputError:
    """Bad input comes back as a value, since Ray would put a traceback into its one line."""
    try:
        kind, settings, sides = pickle.loads(packed)
        for key, (source, doctrine), parcel in zip(("first", "second"), sides, (first, second), strict=True):
            settings[key] = Contender(source, doctrine, _unpack_player(source, parcel))
        job: Games = kind(**settings)
        tally = watched(job.run, seconds)
    except Exception as error:
        if isinstance(fault := explained(error), InputError):
            return fault
        raise
    if job.has_users_code:
        manifest = json.dumps({path: USERS_FILES.stamps[path] for path in USERS_FILES.own()})
        tally["files"] = np.frombuffer(manifest.encode(), np.uint8)
    return tally
