"""Writing results to a folder: JSON, and CSV in which a user's names stay text."""

import csv
import io
import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.evaluation.versions import stamp

FORMAT = 1
Json = dict[str, Any]


def heading(kind: str, think: float | str | None = None) -> Json:
    """What every stored result opens with."""
    return {"kind": f"dreadfield-{kind}", "format": FORMAT, "versions": stamp()} | ({"think": think} if think else {})


def player_in(report: Json) -> str:
    """Who played its games, with how long it thought if it was told."""
    return str(report["player"]) + (f" with --think {report['think']}" if report.get("think") else "")


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written before the games are played, not after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written as a folder: {error.strerror}") from None


def write_json(path: Path, document: Json) -> None:
    write_with_backup(path, json.dumps(document, indent=1, allow_nan=False) + "\n")


def write_csv(path: Path, rows: Sequence[Mapping[str, object]], columns: Sequence[str]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([_inert(row[column]) for column in columns] for row in rows)])
    write_with_backup(path, text.getvalue().encode(errors="replace"))


def _inert(cell: object) -> object:
    """A spreadsheet would run text that opens like a formula."""
    risky = isinstance(cell, str) and (cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if risky else cell
