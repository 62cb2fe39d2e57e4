"""Finished parts of a run, kept on disk until the run is complete, and the rules for using them again."""

import hashlib
import io
import threading
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path

import numpy as np

from dreadfield.engine import InputError
from dreadfield.engine.inputs.files import write_whole
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.running.sources import USERS_FILES, code_digest, first_changed

CHECKED_GAMES = 32
"""So many kept games of a user's player are played again, against each opponent, before the rest are believed."""
_LIBRARIES = ("numba", "numpy", "torch")


class KeptGames:
    """`say` is given what the user should know."""

    def __init__(self, folder: Path, fresh: bool, say: Callable[[str], None]) -> None:
        self._folder, self._fresh, self._tell, self._said = folder, fresh, say, set[str]()
        self._code = f"{code_digest()} {_library_versions()}"
        self._lock, self._seen = threading.Lock(), set[Path]()
        self._first_changed, self._checked, self._doubted = lru_cache(8)(first_changed), Counter[str](), False
        self.games = self.reused = self.kept = 0
        """How many are finished; how many of these an earlier run played; and how many a later run would find."""

    def _say(self, news: str) -> None:
        with self._lock:
            if news not in self._said:
                self._said.add(news)
                self._tell(news)

    def _file_of(self, job: Games) -> Path:
        return self._folder / f"{hashlib.sha256(f'{self._code} {job.key()}'.encode()).hexdigest()[:32]}.npz"

    def expect(self, job: Games) -> None:
        """A fresh start drops old games at once, lest they come back if it is interrupted in its turn."""
        if self._fresh and (file := self._file_of(job)) not in self._seen:
            with suppress(OSError):
                file.unlink()

    def finish(self, job: Games, run: Callable[[Games], Tally]) -> Tally:
        """The job's tally, from the disk if it can be believed, and otherwise from `run`."""
        file = self._file_of(job)
        old = _read(file) if code_digest() else None
        if old and (file in self._seen or self._believed(job, old)):
            self._count(file, old, reused=True, kept=True)
            return _bare(old)
        tally = run(job)
        if job.has_users_code:
            tally["files"] = np.frombuffer(zlib.compress(_manifests(tally).encode(), 1), np.uint8)
            if old and not self._changed_file(old):
                self._compare(job, old, tally)
        self._count(file, tally, reused=False, kept=self._write(file, tally))
        return _bare(tally)

    def _believed(self, job: Games, old: Tally) -> bool:
        if job.has_users_code:
            if changed := self._changed_file(old):
                self._say(f"The kept games are played again, since {changed} has changed.")
            if changed or self._doubted or self._checked[job.pairing()] < CHECKED_GAMES:
                return False
        self._say("Going on from the games that an unfinished run kept. --fresh would play them again.")
        return True

    def _changed_file(self, old: Tally) -> str | None:
        manifests = zlib.decompress(old["files"].tobytes()).decode().splitlines()
        return next(filter(None, map(self._first_changed, manifests)), None)

    def _compare(self, job: Games, old: Tally, new: Tally) -> None:
        """A player may depend on what no list of files shows: the environment, a server, a library's own reads."""
        if np.array_equal(old["checksum"], new["checksum"]):
            self._checked[job.pairing()] += len(new["checksum"])
        else:
            self._doubted = True
            self._say("The kept games are played again, since your player now moves differently in some of them.")

    def _write(self, file: Path, tally: Tally) -> bool:
        if code_digest() is None:
            self._say("Dreadfield's own files have changed since it started, so no more games are kept.")
            return False
        packed = io.BytesIO()
        np.savez_compressed(packed, allow_pickle=False, **tally)
        try:
            with self._lock:  # Two threads with the same job would share a draft.
                write_whole(file, packed.getvalue())
        except InputError:
            self._say(f"Finished games cannot be kept in {self._folder}; set DREADFIELD_CACHE to a folder of your own.")
            return False
        return True

    def _count(self, file: Path, tally: Tally, reused: bool, kept: bool) -> None:
        games = int(tally["games"].sum()) if "games" in tally else len(tally["score"])
        with self._lock:
            if file not in self._seen:
                self._seen.add(file)
                self.games += games
                self.reused += games * reused
                self.kept += games * kept

    def clear(self) -> None:
        for file in self._seen.copy():
            with suppress(OSError):
                file.unlink()


def _manifests(tally: Tally) -> str:
    """This machine's, and on a second line that of the cluster's node, if one played the games."""
    return "\n".join([USERS_FILES.manifest(), *([tally["files"].tobytes().decode()] if "files" in tally else [])])


def _bare(tally: Tally) -> Tally:
    return {name: values for name, values in tally.items() if name not in ("files", "checksum")}


def _read(file: Path) -> Tally | None:
    try:
        with file.open("rb") as stream, np.load(stream, allow_pickle=False) as kept:
            return dict(kept)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        return None


@cache
def _library_versions() -> list[str]:
    return [found.version for name in _LIBRARIES for found in metadata.distributions(name=name)]
