"""The question before a player, and each legal answer with its words, its odds and where it leads."""

import tomllib
from functools import cache
from pathlib import Path

from dreadfield.engine import Action, Battle
from dreadfield.engine.api.view import plain, rules_of
from dreadfield.engine.model.enums import NOBODY, QUESTIONS, Role, Step
from dreadfield.engine.model.verbs import MOVES, Verb
from dreadfield.engine.text.house_rules import descriptions
from dreadfield.engine.text.phrases import titled
from dreadfield.viewer.board import Json
from dreadfield.viewer.orders.odds import odds_of
from dreadfield.viewer.orders.rehearsal import rehearsal


@cache
def _answers_by_question() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("answers.toml").read_text(encoding="utf-8"))


def prompt_for(battle: Battle) -> str:
    frame, names = battle.state.frames[battle.state.depth - 1], battle.names.units
    words = QUESTIONS[Step(frame.step)].prompt
    return words.format(
        unit=None if frame.unit == NOBODY else names[frame.unit],
        other=None if frame.other == NOBODY else names[frame.other],
        role=Role(frame.value).label if "{role}" in words else None,
    )


def orders_for(battle: Battle) -> list[Json]:
    stage, blanks, question, orders = rehearsal(battle), dict[str, object](rules_of(battle)), battle.question, []
    verbs = {int(offer.index): Verb(offer.verb) for offer in battle.state.offers[: battle.state.offer_count]}
    for action in battle.legal_actions():
        verb, blanks["target"] = verbs[action.index], action.target
        words = _answers_by_question().get(f"{question}.{verb.label}") or (verb.row.label, verb.row.note)
        label, *notes = (line.format_map(blanks) for line in words if line)
        if verb == Verb.CAST and action.ability:
            label, notes = titled(action.ability), [descriptions(battle.scenario)[action.ability]]
        moves = question == "steer" or (verb in MOVES and question != "traverse")
        orders.append(
            plain(action)
            | {
                "label": label,
                "note": notes[0] if notes else None,
                "odds": [] if moves else [dict(vars(odds)) for odds in odds_of(stage, action)],
                "to": _destination(stage, action) if moves else None,
            }
        )
    return orders


def _destination(stage: Battle, action: Action) -> list[float] | None:
    """Where the unit would stop if it passed any test, and met nothing hidden."""
    tried = stage.copy()
    tried.apply(action.index, log=False)
    at = tried.unit(action.unit or "").at
    return [round(inches, 2) for inches in at] if at else None
