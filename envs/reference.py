"""The tables of docs/environment.md and docs/observations.md, read from the live environment.

python -m dreadfield.envs.reference docs/environment.md docs/observations.md
"""

import ast
import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from dreadfield.engine import SCENARIOS, load_scenario
from dreadfield.engine.jit.records import Record, fields_of
from dreadfield.envs.observation.columns import BOUND, PARTS, column_names
from dreadfield.envs.observation.columns.foresight import Standing
from dreadfield.envs.observation.columns.units import BladeColumns, GunColumns
from dreadfield.envs.observation.columns.vehicles import CrewBlock, VehicleBlock
from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.versions import V0, V1

_NESTED: dict[type[Record], str] = {
    VehicleBlock: "vehicle",
    CrewBlock: "crew",
    GunColumns: "gun",
    BladeColumns: "blade",
    Standing: "standing",
}
_KINDS = {"v0": (V0, "full"), "lean": (V1, "lean"), "full": (V1, "full"), "foresight": (V1, "foresight")}
_MEANINGS = {
    "hold": "Stay put, decline what is offered, or end a crew member's turn",
    "go-first go-second": "Having won the initiative, choose",
    "take-cover": "Move to the nearest wood or ruin",
    "hide overwatch": "Orders that keep the unit in place",
    "fire": "Shoot on overwatch, or at a charger",
    "flee": "Run from a charge",
    "restrain send-along": "Hold back a frenzied unit; let a squad charge with its frenzied character",
    "cast-attack cast-guide": "Declare a psychic ability. Its target, if it needs one, is the next step",
    "block reroll stun-now": "Oppose an enemy's cast; roll one's own again; use a Stun now, not in the melee",
    "inspire spot-mines": "A vehicle commander's actions",
    "drive ram": "A driver's manoeuvres. The course is the next step",
    "reverse": "Back up, as the course of a manoeuvre",
    "jink": "Dodge a shot",
    "aim scan-sights": "Actions of whoever mans a gun. After `fire-`, the target is the next step",
    "traverse check-six": "Turn the turret. The bearing is the next step",
    "load-he unload": "A loader's actions",
    "reload repair-weapon": "The crew's upkeep",
    "pick-crewman": "The crew member at whom an ability is aimed",
    "move": "Move that way. Also a vehicle's course, or its turret's bearing",
    "run": "Run that way",
    "shoot": "Shoot at it",
    "charge": "Charge it",
    "move-at": "Move toward it, as an order or to follow up a melee",
    "run-at": "Run toward it",
    "capture": "Capture its sleeping models",
    "pick-enemy": "The target of an ability, a manoeuvre or a traverse. When shooting, aim at its exposed crew",
    "join": "A character joins this squad",
    "leave": "This character leaves the squad",
    "move-beside": "Move toward it",
    "pick-friend": "The target of an ability",
    "move-to": "Move toward it",
    "run-to": "Run toward it",
    "use": "Open this crate, or try this building's door",
    "pick-site": "The target of an ability or a manoeuvre",
}
"""By the first and last verb of a run of actions."""


def with_section(page: str, name: str, text: str) -> str:
    """A Markdown page with `text` between its comments `<!-- name -->` and `<!-- /name -->`."""
    before, _, rest = page.partition(f"<!-- {name} -->")
    return f"{before}<!-- {name} -->\n{text}\n{rest[rest.index(f'<!-- /{name} -->') :]}"


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (columns, ["---"] * len(columns), *rows))


def _span(first: int, count: int) -> str:
    return f"{first}–{first + count - 1}" if count > 1 else str(first)


def _layouts(scenario: str) -> dict[str, Layout]:
    return {name: Layout.of(load_scenario(scenario), version.number, kind) for name, (version, kind) in _KINDS.items()}


def _actions() -> str:
    names = _layouts("skirmish")["full"].action_names()
    verbs, rows, first = [name.partition(".")[0] for name in names], [], 0
    for run, meaning in _MEANINGS.items():
        end = len(verbs) - verbs[::-1].index(run.split()[-1])
        shown = [f"`{name}`" for name in names[first:end]]
        numbered = names[first][-1].isdigit()
        rows.append((_span(first, end - first), f"{shown[0]} … {shown[-1]}" if numbered else ", ".join(shown), meaning))
        first = end
    assert first == len(names), "a verb has no meaning"
    return _table(("Index", "Action", "Meaning"), rows)


def _blocks() -> str:
    layouts, rows = _layouts("skirmish").values(), []
    for name, block in list(layouts)[-1].blocks.items():
        widths = [len(layout.blocks[name].columns) if name in layout.blocks else "" for layout in layouts]
        rows.append((f"`{name}`", block.kind, len(block.rows), *widths))
    return _table(("Block", "Kind of row", "Rows", *(f"Columns: {name}" for name in _KINDS)), rows)


def _notes(layout: type) -> dict[str, str]:
    """The string that follows each field."""
    classes: list[Any] = [ast.parse(inspect.getsource(each)).body[0] for each in layout.__mro__[:-2]]
    body = [statement for each in classes for statement in each.body]
    noted = [(field, note) for field, note in pairwise(body) if isinstance(note, ast.Expr)]
    return {field.target.id: ast.literal_eval(note.value) for field, note in noted}


def _columns(layout: type) -> str:
    names, notes, rows = column_names(layout), _notes(layout), []
    for field, kind in fields_of(layout).items():
        parts = [f"`{name.partition('.')[2]}`" for name in names if name.startswith(f"{field}.")]
        detail = f"One each for {', '.join(parts)}." if parts else ""
        if kind in _NESTED:
            detail = f"[The columns of a {_NESTED[kind]}](#a-{_NESTED[kind]})."
        rows.append((f"`{field}`", f"{notes.get(field, '')} {detail}".strip()))
    return f"{inspect.getdoc(layout)}\n\n" * bool(layout.__doc__) + _table(("Name", "Note"), rows)


def _rows() -> str:
    sections, told = [], set()
    for kind, parts in V1.observations["foresight"].items():
        sections.append(f"### {kind.title()} rows")
        for part in parts:
            having = [
                name for name, (version, one) in _KINDS.items() if part in version.observations[one].get(kind, ())
            ]
            heading = f"**{PARTS[part].__name__.removesuffix('Row')}** (in {', '.join(having)})."
            sections.append(f"{heading} As above." if PARTS[part] in told else f"{heading}\n\n{_columns(PARTS[part])}")
            told.add(PARTS[part])
    return "\n\n".join([*sections, *(f"### A {name}\n\n{_columns(layout)}" for layout, name in _NESTED.items())])


def _shapes() -> str:
    rows = []
    for scenario in SCENARIOS:
        layouts = _layouts(scenario)
        widths, full = [str(layout.width) for layout in layouts.values()], layouts["full"]
        widths[0] = "refused" if V0.lacks(load_scenario(scenario)) else widths[0]
        rows.append((f"`{scenario}`", full.unit_slots, full.site_slots, full.actions, *widths))
    return _table(("Scenario", "Unit rows a side", "Site rows", "Actions", *_KINDS), rows)


def _spaces() -> str:
    layout = _layouts("skirmish")["full"]
    rows = [
        ("Action space", f"`Discrete({layout.actions})`"),
        ("Observation space", f"`Box({-BOUND}, {BOUND}, ({layout.width},), float32)`"),
        ("Import", f'`gymnasium.make("dreadfield.envs:{V1.name}")`'),
    ]
    return _table(("", "`skirmish`"), rows)


_SECTIONS: dict[str, Callable[[], str]] = {
    "spaces": _spaces,
    "actions": _actions,
    "blocks": _blocks,
    "rows": _rows,
    "shapes": _shapes,
}


def with_tables(page: str) -> str:
    """The page with those of the tables that it has a place for."""
    for name, text in _SECTIONS.items():
        if f"<!-- {name} -->" in page:
            page = with_section(page, name, text())
    return page


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        path.write_text(with_tables(path.read_text("utf-8")), "utf-8")
