"""How commands print their results."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

INTERVAL = ("95% low", "95% high")
MOST_CHANGES = 15


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Cells are plain text, since names come from users."""
    table = Table(*columns, title=Text(title) if title else None, box=None, title_justify="left")
    for row in rows:
        table.add_row(*(Text(f"{cell:.3f}" if isinstance(cell, float) else str(cell)) for cell in row))
    Console().print(table)


def print_changes(changes: list[dict[str, Any]], title: str) -> None:
    if changes:
        rows = [list(change.values()) for change in changes[:MOST_CHANGES]]
        print_table(["Measure", "Old", "New", "Change", "Low", "High"], rows, title)
    else:
        print("No other measure changed by more than chance.")
