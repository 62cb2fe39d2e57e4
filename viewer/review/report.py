"""A game's review, made a decision at a time, and its findings as plain data. docs/review.md lists the keys."""

from collections.abc import Callable
from functools import cached_property
from typing import cast

from dreadfield.agents import Bot, load_player
from dreadfield.agents.lookahead.player import LookAhead
from dreadfield.engine import Action, Battle, Scenario
from dreadfield.viewer.orders import orders_for
from dreadfield.viewer.orders.odds import SECOND_HALVES
from dreadfield.viewer.replay import Replay
from dreadfield.viewer.review.chances import red_chance, red_luck
from dreadfield.viewer.review.retrace import Decision, retrace
from dreadfield.viewer.review.verdicts import Verdict, verdict_on
from dreadfield.viewer.story import Json

_SIDES = ("red", "blue")
_SWINGS, _LEAST_SWING = 3, 0.05
_BLOWS = (
    *("general-slain", "psychic-dies", "collapses", "caught", "destroyed", "leaves-table", "flees", "balks"),
    *("critical", "loses", "vehicle-hit"),
)
_ROLLS = ("combat-won", "test", "psi-roll", "shoots", "skill-test", "initiative")
"""The events that tell what a decision's dice did, the most telling first."""


class Review:
    """The same replay always gets the same review. Give `scenario` if the replay is too old to hold its own."""

    def __init__(self, replay: Replay, scenario: Scenario | None = None) -> None:
        self.replay, self._scenario = replay, scenario
        self._chances: list[float] = []
        self._luck: list[float] = []
        self._lost = dict.fromkeys(_SIDES, 0.0)
        self._mistakes: list[Json] = []

    @cached_property
    def decisions(self) -> list[Decision]:
        """Raises InputError if the game cannot be reviewed."""
        return retrace(self.replay, self._scenario)

    @cached_property
    def _judge(self) -> LookAhead:
        return cast(LookAhead, load_player("champion", seed=0))

    @property
    def is_done(self) -> bool:
        return len(self._luck) == len(self.decisions)

    def advance(self) -> None:
        """Review the next decision."""
        number = len(self._luck) + 1
        decision, judge = self.decisions[number - 1], self._judge
        if verdict := verdict_on(judge, decision.before, decision.action.index, number):
            self._lost[decision.before.to_move or ""] += verdict.gain
            if verdict.grade:
                self._mistakes.append(_mistake(number, self.decisions, verdict))
        self._chances = self._chances or [red_chance(judge, decision.before)]
        self._chances.append(red_chance(judge, decision.after))
        self._luck.append(red_luck(judge, decision, self._chances[-1], number))

    def finish(self) -> Json:
        """Review all that is left, and return the findings."""
        while not self.is_done:
            self.advance()
        return self.report()

    def report(self) -> Json:
        """Of the decisions reviewed so far."""
        story, end, luck = self.replay.document, self.decisions[-1].after, sum(self._luck)
        return {
            "scenario": story["scenario"],
            "players": story["players"],
            "over": end.over,
            "winner": end.winner,
            "decisions": len(self.decisions),
            "reviewed": len(self._luck),
            "chances": [_rounded(chance) for chance in self._chances],
            "lost": {side: _rounded(max(0.0, lost)) for side, lost in self._lost.items()},
            "luck": {"red": _rounded(luck), "blue": _rounded(-luck)},
            "mistakes": sorted(self._mistakes, key=lambda mistake: -mistake["lost"]),
            "swings": self._swings(),
        }

    def _swings(self) -> list[Json]:
        largest = sorted(enumerate(self._luck, 1), key=lambda each: -abs(each[1]))[:_SWINGS]
        steps = self.replay.document["steps"]
        return [self._swing(n, luck) for n, luck in largest if abs(luck) >= _LEAST_SWING and steps[n].get("events")]

    def _swing(self, number: int, luck: float) -> Json:
        story, side = self.replay.document, _SIDES[luck < 0]
        unlucky = {unit["name"] for unit in story["start"]["units"] if unit["side"] != side}
        events, earlier = story["steps"][number]["events"], story["steps"][:number]
        place = _most_telling(events, unlucky)
        return {
            "decision": number,
            "turn": self.decisions[number - 1].before.turn,
            "event": sum(len(step.get("events", [])) for step in earlier) + place,
            "side": side,
            "gain": _rounded(abs(luck)),
            "text": events[place]["text"],
        }


def _most_telling(events: list[Json], unlucky: set[str]) -> int:
    """The worst blow to the unlucky side, or else a roll that went the other's way, or else any roll."""

    def rank(place: int) -> tuple[int, int]:
        event = events[place]
        kind, is_theirs = event["kind"], event.get("unit") in unlucky
        if kind in _BLOWS and is_theirs:
            return 0, _BLOWS.index(kind)
        if kind in _ROLLS:
            return 1 if event.get("passed", True) != is_theirs else 2, _ROLLS.index(kind)
        return 3, 0

    return min(range(len(events)), key=rank)


def _in_full(battle: Battle, index: int, then: Callable[[Battle], Action]) -> Json:
    """An order that takes two answers, such as an ability and its target, is told whole."""
    order, after = next(order for order in orders_for(battle) if order["index"] == index), battle.copy()
    told = {key: order[key] for key in ("index", "verb", "target", "ability", "label", "to")}
    after.apply(index, log=False)
    if after.question not in SECOND_HALVES or after.state.dice.seed != battle.state.dice.seed:
        return told | {"odds": [odds["text"] for odds in order["odds"]]}
    rest = _in_full(after, then(after).index, then)
    label = f"{told['label']}: {rest['label'][0].lower()}{rest['label'][1:]}"
    return told | {"label": label, "target": told["target"] or rest["target"], "to": rest["to"], "odds": rest["odds"]}


def _mistake(number: int, decisions: list[Decision], verdict: Verdict) -> Json:
    """The better order's second half is `tactician`'s, as it was in the imagined games."""
    decision, later, bot = decisions[number - 1], iter(decisions[number:]), Bot("tactician", 0)
    battle = decision.before

    def as_played(asked: Battle) -> Action:
        return following.action if (following := next(later, None)) else bot.choose(asked)

    figures = {"chance": verdict.chance, "lost": verdict.gain}
    figures |= {"low": verdict.gain - verdict.margin, "high": verdict.gain + verdict.margin}
    return {
        "decision": number,
        "turn": battle.turn,
        "side": battle.to_move,
        "unit": decision.action.unit,
        "grade": verdict.grade,
        "played": _in_full(battle, decision.action.index, as_played),
        "better": _in_full(battle, verdict.better, bot.choose),
    } | {name: _rounded(figure) for name, figure in figures.items()}


def _rounded(chance: float) -> float:
    return round(chance, 4) + 0.0
