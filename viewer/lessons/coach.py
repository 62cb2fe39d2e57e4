"""What the coach says. It is worked out from the battle as it stands, so the pupil may do anything."""

from dataclasses import asdict
from types import SimpleNamespace
from typing import Any

from dreadfield.agents import Bot
from dreadfield.engine import Action, Battle, Event
from dreadfield.engine.api.view import may_know, rules_of
from dreadfield.engine.model.enums import Role, Side
from dreadfield.engine.rules.psychology.leadership import leadership_chance
from dreadfield.viewer.lessons.lesson import PUPIL, Advice, Lesson, words_of
from dreadfield.viewer.orders import orders_for
from dreadfield.viewer.story import Json

_OFF_THE_PATH = "The choice is yours. A sound one would be: {label}."


def coaching(lesson: Lesson, battle: Battle) -> Json:
    """Its goals; its `remarks`, each at an event that the pupil has seen, counted from 0; and its `advice` now."""
    events, facts = _seen_in(battle), _facts_of(battle)
    happened = _happened(lesson, events)
    remarks = [
        {"event": number, "text": says.format(**facts, event=_facts_of_event(events[number]))}
        for name, number in sorted(happened.items(), key=lambda moment: moment[1])
        if (says := lesson.moments[name].says)
    ]
    goals = [
        {"text": moment.goal, "event": happened.get(name)} for name, moment in lesson.moments.items() if moment.goal
    ]
    advice = None if battle.over else _advice(lesson, battle, happened, facts)
    return {"goals": goals, "remarks": remarks, "advice": advice, "recap": lesson.recap.format(**facts)}


def is_complete(lesson: Lesson, battle: Battle) -> bool:
    happened = _happened(lesson, _seen_in(battle))
    return all(name in happened for name, moment in lesson.moments.items() if moment.goal)


def _seen_in(battle: Battle) -> list[Event]:
    return [event for event in battle.events if may_know(Side.labelled(PUPIL), event)]


def _happened(lesson: Lesson, events: list[Event]) -> dict[str, int]:
    """The first event of each moment that has come."""
    met = ((name, n) for n, event in enumerate(events) for name, at in lesson.moments.items() if at.is_met_by(event))
    return dict(reversed(list(met)))


def _advice(lesson: Lesson, battle: Battle, happened: dict[str, int], facts: Json) -> Json:
    offered = {words_of(action): action for action in battle.legal_actions()}
    for advice in lesson.advice:
        if advice.order in offered and _applies(advice, battle, offered[advice.order], happened):
            return _worded(advice.says, battle, offered[advice.order], facts)
    return _worded(_OFF_THE_PATH, battle, Bot("tactician", 0).choose(battle), facts)


def _applies(advice: Advice, battle: Battle, action: Action, happened: dict[str, int]) -> bool:
    role = Role(battle.state.frames[battle.state.depth - 1].value).label if battle.question == "crew" else None
    found = {"unit": action.unit, "question": battle.question, "role": role, "turn": battle.turn}
    in_time = advice.after in (None, *happened) and advice.until not in happened
    return in_time and all(getattr(advice, key) in (None, value) for key, value in found.items())


def _worded(says: str, battle: Battle, action: Action, facts: Json) -> Json:
    order = next(order for order in orders_for(battle) if order["index"] == action.index)
    chance = f"{order['odds'][0]['chance']:.0%}" if order["odds"] else "no roll"
    return {"index": action.index, "text": says.format(**facts, label=order["label"], chance=chance)}


def _facts_of(battle: Battle) -> dict[str, Any]:
    """The numbers that a lesson may quote."""
    units = {
        unit.name: SimpleNamespace(
            **unit.characteristics | (unit.vehicle or {}),
            models=unit.full_models,
            nerve=f"{leadership_chance(int(unit.characteristics['leadership']), False):.0%}",
        )
        for unit in battle.units
    }
    return rules_of(battle) | {"unit": units, "turns": int(battle.state.turns), "mission": battle.scenario.file.mission}


def _facts_of_event(event: Event) -> SimpleNamespace:
    nerve = f"{leadership_chance(event.value, False):.0%}" if event.kind == "test" else None
    return SimpleNamespace(**asdict(event), roll=sum(event.dice), nerve=nerve)
