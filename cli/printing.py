"""How commands print their results."""

import io
import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from contextvars import ContextVar
from functools import partial
from typing import Any, TextIO

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

INTERVAL = ("95% low", "95% high")
MOST_CHANGES = 15
_JSON_OUTPUT = ContextVar[TextIO]("json_output")


def reserve_output(context: typer.Context, as_json: bool) -> bool:
    """With --json, whatever a user's player or a library prints goes to stderr, so that the output still parses."""
    if as_json:
        context.call_on_close(partial(_JSON_OUTPUT.reset, _JSON_OUTPUT.set(sys.stdout)))
        context.with_resource(redirect_stdout(sys.stderr))
    return as_json


def print_any_text() -> None:
    """Redirected output is UTF-8, like every file that we read. A terminal shows an escape for a letter it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False), file=_JSON_OUTPUT.get(sys.stdout), flush=True)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Cells are plain text, since names come from users."""
    table = Table(*columns, title=Text(title) if title else None, box=None, title_justify="left")
    for row in rows:
        cells = (cell for _, cell in zip(columns, row, strict=True))  # Rich would add a column with no heading.
        table.add_row(*(Text(f"{cell:.3f}" if isinstance(cell, float) else str(cell)) for cell in cells))
    Console().print(table)


def print_changes(changes: list[dict[str, Any]], title: str) -> None:
    if changes:
        rows = [
            [change[key] for key in ("words", "old", "new", "change", "low", "high")]
            for change in changes[:MOST_CHANGES]
        ]
        print_table(["Measure", "Old", "New", "Change", "Low", "High"], rows, title)
    else:
        print("No other measure changed by more than chance.")
