"""A battle written down as it is played, whole or as one side sees it."""

import copy
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from dreadfield.engine import Action, Battle, Event
from dreadfield.engine.api.view import may_know, plain, rules_of
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.verbs import ABILITIES, CREW_ACTIONS
from dreadfield.engine.text.house_rules import descriptions
from dreadfield.viewer import schema
from dreadfield.viewer.board import Json as Json
from dreadfield.viewer.board import board_of
from dreadfield.viewer.briefing import briefing_of


@cache
def rule_notes() -> dict[str, str]:
    """An ability or a crew action with no note of its own has the one on its button."""
    buttons = {ability.rule.code: ability.note for ability in ABILITIES.values()}
    buttons |= {action.test.rule.code: action.note for action in CREW_ACTIONS.values() if action.test}
    written = tomllib.loads(Path(__file__).with_name("rule_notes.toml").read_text(encoding="utf-8"))
    return {code: f"{note}." for code, note in buttons.items() if note} | written


class Narrator:
    """Adds to a story, a `schema.Story` as plain data. With a side, it tells only what that side may know."""

    def __init__(self, story: Json, side: Side | None) -> None:
        self.story, self.side = story, side
        self._before_last = self._board = story["start"]
        for step in story["steps"]:
            self._before_last, self._board = self._board, after(self._board, step)

    @classmethod
    def begin(cls, battle: Battle, players: Mapping[str, str], side: Side | None = None) -> "Narrator":
        story: Json = {
            "scenario": battle.scenario.name,
            "description": battle.scenario.file.description,
            "players": {seat.label: players[seat.label] for seat in Side},
            "start": board_of(battle, side),
            "steps": [],
            "notes": {},
        }
        story["briefing"] = briefing_of(battle, story["start"], rule_notes())
        narrator = cls(story, side)
        story["steps"].append(narrator._step(battle, battle.events, []))
        return narrator

    def catch_up(self, battle: Battle) -> None:
        """Add what the story of an earlier release lacks, to its last step."""
        if "briefing" not in self.story:
            last, self._board = self.story["steps"].pop(), self._before_last
            changes = self._step(battle, [], last.get("events", []))
            self.story["steps"].append({key: last[key] for key in last.keys() & {"action"}} | changes)
            self.story["briefing"] = briefing_of(battle, self._board, rule_notes())

    def copy(self) -> "Narrator":
        twin = copy.copy(self)
        twin.story = self.story | {"steps": list(self.story["steps"]), "notes": dict(self.story["notes"])}
        return twin

    def tell(self, battle: Battle, action: Action, events: list[Event]) -> None:
        """Write down a decision that the battle has just played."""
        steps, told = self.story["steps"], []
        if self._in_secret(battle, action):
            # That a hidden enemy had a choice at all would tell what it can see, so no new step begins.
            told, self._board = steps.pop().get("events", []), self._before_last
        step = self._step(battle, events, told)
        steps.append(step if self.side is not None else {"action": str(action)} | step)

    def _in_secret(self, battle: Battle, action: Action) -> bool:
        if self.side is None or action.unit is None:
            return False
        unit = battle.unit(action.unit)
        return unit.hidden and unit.side != self.side.label

    def _step(self, battle: Battle, events: list[Event], told: list[Json]) -> Json:
        known = [event for event in events if may_know(self.side, event)]
        self._explain(battle, known)
        old, new = self._board, board_of(battle, self.side)
        self._before_last, self._board = old, new
        pairs = zip(old["units"], new["units"], strict=True)
        step = {
            "events": told + [_brief(event) for event in known],
            "board": _changes(old | {"units": None}, new | {"units": None}),
            "units": {now["name"]: _changes(then, now) for then, now in pairs if then != now},
        }
        return {key: value for key, value in step.items() if value}

    def _explain(self, battle: Battle, events: list[Event]) -> None:
        notes, house = self.story["notes"], descriptions(battle.scenario)
        for event in events:
            if event.rule in house:
                notes[event.rule] = house[event.rule]
            elif event.rule and event.rule not in notes and event.rule in rule_notes():
                notes[event.rule] = rule_notes()[event.rule].format_map(rules_of(battle))


def after(board: Json, step: Json) -> Json:
    """The board once a step is over."""
    units = [unit | step.get("units", {}).get(unit["name"], {}) for unit in board["units"]]
    return {**board, **step.get("board", {}), "units": units}


def _changes(old: Json, new: Json) -> Json:
    """The story of an earlier release lacks some keys."""
    return {key: value for key, value in new.items() if key not in old or value != old[key]}


def _brief(event: Event) -> Json:
    whole = plain(event)
    return {key: whole[key] for key, field in schema.Event.model_fields.items() if whole[key] != field.default}
