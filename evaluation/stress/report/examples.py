"""Example games, each saved as a page that opens at the moment which makes its point."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dreadfield.engine import Battle
from dreadfield.engine.model.enums import Side
from dreadfield.envs.games import OPTIONS
from dreadfield.evaluation.breakdown.chronicles import Chronicle
from dreadfield.evaluation.breakdown.rosters import game_of_each
from dreadfield.evaluation.habits import CAUGHT_FROM_FRIENDS
from dreadfield.evaluation.output.replays import recorded_replay, save_replay
from dreadfield.evaluation.output.sheets import Json
from dreadfield.evaluation.running.jobs import Games, Tally, moves_in
from dreadfield.evaluation.stress.claims import Claim, Showcase
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.viewer.replay import Moment, Replay
from dreadfield.viewer.story import after

_ATTACKS = {"shoots", "sprays", "duel", "hacks", "casts", "rams", "charges"}
_LOSSES = {"loses", "destroyed", "caught", "trapped", "leaves-table"}
_SCORING = {*_LOSSES, "objective", "prize", "victory"}


@dataclass(frozen=True)
class _Step:
    first: int
    """The number of its first event in the game."""
    events: list[Json]
    before: Json
    after: Json

    def find(self, kinds: Collection[str], unit: str | None = None) -> int | None:
        found = (n for n, each in enumerate(self.events) if each["kind"] in kinds and unit in (None, each.get("unit")))
        return next((self.first + number for number in found), None)

    def losses(self, names: Collection[str]) -> float:
        """Of these units, each counted as a share of its models."""
        pairs = zip(self.before["units"], self.after["units"], strict=True)
        return float(
            sum((old["models"] - new["models"]) / old["full_models"] for old, new in pairs if old["name"] in names)
        )


def _steps(replay: Replay) -> Iterator[_Step]:
    board, first = replay.document["start"], 0
    for step in replay.document["steps"]:
        yield (read := _Step(first, step.get("events", []), board, after(board, step)))
        board, first = read.after, first + len(read.events)


def example_of(claim: Claim, sentence: str, bench: Bench, folder: Path, name: str) -> str:
    """The win that shows the claim best, and of those that show it alike, one with a middling margin."""
    show, seeds = claim.showcase(bench), bench.seeds(bench.games)
    job = Chronicle(show.scenario, show.winner, bench.player, seeds, recorded=2 * len(seeds))
    tally = bench.workers.start(job)()
    games = game_of_each(tally["units"])
    featured = np.isin(tally["recruit"], show.recruits) & ((tally["side"] == tally["seat"][games]) != show.fail)
    deeds = tally["unit_lost"] - tally["unit_destroyed"] if show.fail else tally["unit_destroyed"]
    merit = np.bincount(games, featured * (1 + np.maximum(0, deeds)), len(tally["score"]))
    merit += tally["taken"][:, 0, [OPTIONS.index(option) for option in show.options]].sum(axis=1)
    margins = tally["points"][:, 0] - tally["points"][:, 1]
    oddness = np.abs(margins - np.median(margins[tally["score"] == tally["score"].max()]))
    seated = (tally["seat"] == show.seat) | (show.seat is None)
    game = int(np.lexsort((-oddness, merit, tally["score"], merit > 0, seated))[-1])

    replay, winner = recorded_replay(job, tally, game), Side(tally["seat"][game])
    steps, moment = list(_steps(replay)), None
    if featured[games == game].any():
        unit = steps[0].before["units"][np.where(featured, deeds, -np.inf)[games == game].argmax()]
        moment = _worst_hour(steps, unit["name"]) if show.fail else _finest_hour(steps, unit)
    elif show.options:
        moment = _first_use(steps, show, replay.document["seed"], moves_in(tally, game), winner)
    event, unit_name, why = moment or _turning_point(steps, winner)
    return _saved(replay, Moment(event, unit_name, f"{sentence} {why}", f"../report.html#{name}"), folder, name)


_Found = tuple[int, str | None, str]
"""An event, the unit to mark, and what to say of it."""


def _finest_hour(steps: list[_Step], unit: Json) -> _Found | None:
    foes = {other["name"] for other in steps[0].before["units"] if other["side"] != unit["side"]}
    attacks = [(step.losses(foes), event) for step in steps if (event := step.find(_ATTACKS, unit["name"])) is not None]
    return (max(attacks)[1], unit["name"], "Here one makes its deadliest attack.") if attacks else None


def _worst_hour(steps: list[_Step], name: str) -> _Found | None:
    blows = [(step.losses([name]), event) for step in steps if (event := step.find(_LOSSES, name)) is not None]
    return (max(blows)[1], name, "Here one suffers its worst blow.") if blows else None


def _first_use(steps: list[_Step], show: Showcase, seed: int, moves: list[int], winner: Side) -> _Found | None:
    battle = Battle(show.scenario, seed)
    for step, move in zip(steps[1:], moves, strict=True):
        action, ours = battle.action(move), battle.state.to_move == winner
        taken = {action.verb, f"cast-{action.ability}"}
        if action.verb == "charge" and any(event.get("rule", "").startswith("TERROR") for event in step.events):
            taken.add("charge-terror")
        if ours and (used := taken & {*show.options}):
            return step.first, action.unit, f"Here {winner.label} first chooses “{used.pop()}”."
        battle.apply(move)
    return None


def _turning_point(steps: list[_Step], winner: Side) -> _Found:
    def behind(board: Json) -> bool:
        return bool(board["scores"][winner.label] <= board["scores"][Side(1 - winner).label])

    step = next((step for step in reversed(steps) if behind(step.before)), steps[0])
    if behind(step.after) or (event := step.find(_SCORING)) is None:
        return 0, None, "Here is such a game from its start."
    return event, step.events[event - step.first].get("unit"), f"Here {winner.label} takes the lead for good."


def cascade_example(job: Games, tally: Tally, game: int, folder: Path) -> str:
    """It opens at the first panic of the side and the turn that had the most."""
    replay, codes = recorded_replay(job, tally, game), {rule.code for rule in CAUGHT_FROM_FRIENDS}
    sides = {unit["name"]: unit["side"] for unit in replay.document["start"]["units"]}
    panics, turn = [], 0
    for number, event in enumerate(event for step in _steps(replay) for event in step.events):
        turn += event["kind"] == "turn"
        if event.get("rule") in codes and event.get("passed") is False:
            panics.append(((sides[event["unit"]], turn), number, event["unit"]))
    counts = Counter(when for when, _, _ in panics)
    _, number, unit = max(panics, key=lambda panic: counts[panic[0]])
    note = "The largest cascade of panic. Here a unit runs at its friends' fate."
    return _saved(replay, Moment(number, unit, note, "../report.html#cascades"), folder, "cascade")


def typical_game(bench: Bench, folder: Path) -> str:
    job = Games(bench.scenario, bench.player, bench.player, bench.seeds(1)[:1], False, recorded=1)
    replay = recorded_replay(job, bench.workers.start(job)(), 0)
    return _saved(replay, Moment(0, None, "A game taken at random.", "../report.html#games"), folder, "typical")


def _saved(replay: Replay, moment: Moment, folder: Path, name: str) -> str:
    """Its page, relative to the report."""
    save_replay(replay, folder / "games", name, moment)
    return f"games/{name}.html"
