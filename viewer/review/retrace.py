"""Playing a replay again under today's rules, to recover the whole position at each of its decisions."""

import math
from dataclasses import dataclass

from dreadfield.engine import SCENARIOS, Action, Battle, InputError, Scenario, load_scenario
from dreadfield.engine.model.rule_settings import FORMER_RULES
from dreadfield.viewer.replay import Replay
from dreadfield.viewer.story import Json, after

_ROUNDING = 0.02
"""A replay keeps places to a hundredth of an inch."""


@dataclass(frozen=True)
class Decision:
    before: Battle
    action: Action
    after: Battle


def retrace(replay: Replay, scenario: Scenario | None = None) -> list[Decision]:
    """Every step is checked against the replay, so a game is never judged under rules that it was not played by."""
    story = replay.document
    if len(story["steps"]) > 1 and "action" not in story["steps"][1]:
        raise _refusal("it is not over, and a review would show what is hidden")
    if len(story["steps"]) < 2:
        raise _refusal("nobody has made a decision in it")
    if scenario is None and "setup" not in story:
        return _retrace_built_in(story)
    try:
        return _retrace(story, scenario or Scenario(story["setup"]))
    except InputError as error:
        raise _refusal(str(error)) from None


def _refusal(cause: str) -> InputError:
    return InputError(f"this game cannot be reviewed: {cause}")


def _retrace_built_in(story: Json) -> list[Decision]:
    """Replays of the first release hold only their scenario's name."""
    for scenario in map(load_scenario, SCENARIOS):
        for rules in (FORMER_RULES, {}) if scenario.name == story["scenario"] else ():
            try:
                return _retrace(story, scenario.changed(rules))
            except InputError:
                continue
    raise _refusal(
        "it is from an earlier release, and no built-in scenario plays it the same today "
        "(if the scenario was your own, give its file to `dreadfield review --scenario`)"
    )


def _retrace(story: Json, scenario: Scenario) -> list[Decision]:
    battle, board, decisions = Battle(scenario, story["seed"]), after(story["start"], story["steps"][0]), []
    if not _shows(board, battle):
        raise InputError("today's rules deal its scenario another way")
    for number, step in enumerate(story["steps"][1:], 1):
        board = after(board, step)
        named = (_tried(battle, action) for action in battle.legal_actions() if str(action) == step.get("action"))
        # Minefields share a name, so two actions may too.
        if not (decision := next((each for each in named if _shows(board, each.after)), None)):
            raise InputError(f"under today's rules it goes another way at decision {number}")
        decisions.append(decision)
        battle = decision.after
    return decisions


def _tried(battle: Battle, action: Action) -> Decision:
    twin = battle.copy()
    twin.apply(action.index, log=False)
    return Decision(battle, action, twin)


def _shows(board: Json, battle: Battle) -> bool:
    def is_same(stored: Json, name: str) -> bool:
        unit = battle.unit(name)
        at, there = stored["at"] or (0, 0), unit.at or (0, 0)
        return stored["wounds_left"] == unit.wounds_left and math.dist(at, there) < _ROUNDING

    names = battle.names.units
    same_game = len(board["units"]) == len(names) and (board["scores"], board["over"]) == (battle.scores, battle.over)
    return same_game and all(map(is_same, board["units"], names))
