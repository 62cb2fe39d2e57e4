"""The tables of docs/environment.md, read from the live environment.

python -m dreadfield.envs.reference docs/environment.md
"""

import ast
import inspect
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from dreadfield.engine import SCENARIOS
from dreadfield.engine.jit.records import fields_of
from dreadfield.envs.observation.columns import (
    HEADER_WIDTH,
    UNIT_WIDTH,
    Header,
    PlaceRow,
    UnitRow,
    VehicleBlock,
    column_names,
)
from dreadfield.envs.single import DreadfieldEnv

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


def _actions(env: DreadfieldEnv) -> str:
    names = env.layout.action_names()
    verbs, rows, first = [name.partition(".")[0] for name in names], [], 0
    for run, meaning in _MEANINGS.items():
        end = len(verbs) - verbs[::-1].index(run.split()[-1])
        shown = [f"`{name}`" for name in names[first:end]]
        numbered = names[first][-1].isdigit()
        rows.append((_span(first, end - first), f"{shown[0]} … {shown[-1]}" if numbered else ", ".join(shown), meaning))
        first = end
    assert first == len(names), "a verb has no meaning"
    return _table(("Index", "Action", "Meaning"), rows)


def _blocks(env: DreadfieldEnv) -> str:
    names, units = env.layout.observation_names(), 2 * env.layout.unit_slots * UNIT_WIDTH
    owners = [re.sub(r"\d*\..*", "", name) for name in names[HEADER_WIDTH:]]
    kinds = [
        owner if place < units or owner in ("site", "mines") else "direction" for place, owner in enumerate(owners)
    ]
    rows, first = [(_span(0, HEADER_WIDTH), "header", 1, f"`{names[0]}`")], HEADER_WIDTH
    for kind, run in groupby(kinds):
        block = names[first : first + len(list(run))]
        rows.append((_span(first, len(block)), kind, len({name.partition(".")[0] for name in block}), f"`{block[0]}`"))
        first += len(block)
    return _table(("Index", "Block", "Rows", "Its first name"), rows)


def _notes(layout: type) -> dict[str, str]:
    """The string that follows each field."""
    body: list[Any] = ast.parse(inspect.getsource(layout)).body[0].body  # type: ignore[attr-defined]
    noted = [(field, note) for field, note in pairwise(body) if isinstance(note, ast.Expr)]
    return {field.target.id: ast.literal_eval(note.value) for field, note in noted}


def _columns(layout: type) -> str:
    names, notes, rows = column_names(layout), _notes(layout), []
    for field, kind in fields_of(layout).items():
        own = [name for name in names if name.partition(".")[0] == field]
        parts = ", ".join(f"`{name.partition('.')[2]}`" for name in own)
        detail = "A vehicle block." if kind is VehicleBlock else f"One each for {parts}." if len(own) > 1 else ""
        rows.append((_span(names.index(own[0]), len(own)), f"`{field}`", f"{notes.get(field, '')} {detail}".strip()))
    return f"{inspect.getdoc(layout)}\n\n" * bool(layout.__doc__) + _table(("Column", "Name", "Note"), rows)


def _shapes() -> str:
    envs = {name: DreadfieldEnv(name, "random") for name in SCENARIOS}
    rows = [
        (f"`{name}`", env.layout.unit_slots, env.layout.site_slots, env.layout.width, len(env.layout.action_names()))
        for name, env in envs.items()
    ]
    return _table(("Scenario", "Unit rows a side", "Site rows", "Observation", "Actions"), rows)


def with_tables(page: str) -> str:
    env = DreadfieldEnv(opponent="random")
    spaces = [
        ("Action space", f"`{env.action_space}`"),
        ("Observation space", f"`{env.observation_space}`"),
        ("Import", '`gymnasium.make("dreadfield.envs:Dreadfield-v0")`'),
    ]
    sections = {"spaces": _table(("", "`skirmish`"), spaces), "actions": _actions(env), "blocks": _blocks(env)}
    sections |= {layout.__name__: _columns(layout) for layout in (Header, VehicleBlock, UnitRow, PlaceRow)}
    for name, text in (sections | {"shapes": _shapes()}).items():
        page = with_section(page, name, text)
    return page


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_tables(path.read_text("utf-8")), "utf-8")
