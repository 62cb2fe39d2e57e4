"""A whole run: settle the prices, prove the list on seeds that it has not seen, and write the results."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from dreadfield.agents.lookahead.thinking import Think
from dreadfield.engine import InputError
from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.evaluation.balance import limits
from dreadfield.evaluation.balance.originals import Originals
from dreadfield.evaluation.balance.price_list import Item, find_unit
from dreadfield.evaluation.balance.report import save_report
from dreadfield.evaluation.balance.repricing import repriced
from dreadfield.evaluation.balance.rounds import (
    LEVELLINGS,
    Settlement,
    levelled,
    proposed,
    settle,
    tidied,
    within_reach,
)
from dreadfield.evaluation.balance.trials import BLUE, RED, Battles, Matchups, Sample
from dreadfield.evaluation.balance.worths import DOUBT, Anchor, Worths
from dreadfield.evaluation.output.sheets import Json, check_folder, heading
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.stats.estimates import SCORE, Estimate, z_for
from dreadfield.evaluation.stats.ratings import Numbers

GAMES_AN_ARMY = 30_000
_TABLE_SHARE, _MOST_TABLE_SHARE = 0.035, 0.07
"""Of the games, for one table of matchups."""
_TABLES = 3.5
"""The proof plays two whole tables, two of half the size, and two of a quarter."""


@dataclass(frozen=True)
class Brief:
    player: str = "tactician"
    other_player: str = "noisy-tactician"
    games: int | None = None
    seed: int = 0
    anchor: str | None = None
    """A unit's name, alone or as NAME=POINTS."""
    think: Think = None


@dataclass(frozen=True)
class Proof:
    before: Sample
    after: Sample
    other_player: Matchups
    built_lists: Matchups
    list_building: tuple[Estimate, Estimate]
    """A built list's score against a drawn one, before and after."""


def shares_of(games: int, armies: int) -> tuple[int, int]:
    """The most games for the rounds, and those for one table of matchups."""
    table = int(games * min(_MOST_TABLE_SHARE, _TABLE_SHARE * math.sqrt(math.comb(armies, 2))))
    return games - math.ceil(table * (_TABLES + LEVELLINGS)), table


def balance(workers: Workers, originals: Originals, folder: Path, brief: Brief) -> Json:
    player, other_player = (Contender(name, think=brief.think) for name in (brief.player, brief.other_player))
    battles = Battles(workers, originals.scenario, player, brief.seed)
    anchor = _anchor(battles.items, brief.anchor) if brief.anchor is not None else None
    check_folder(folder)
    games, table = shares_of(brief.games or GAMES_AN_ARMY * len(battles.armies), len(battles.armies))
    settlement = settle(battles, games, anchor, brief.seed, workers.begin)
    worths, wanted = settlement.worths, proposed(settlement.worths)
    prices = wanted if battles.fits(wanted) else within_reach(battles, worths.listed, wanted, tidied)
    fielded = bool((prices == wanted).all())
    workers.begin("Levelling")
    prices = levelled(battles, worths, prices, table)
    workers.begin("Proving")
    proof = _prove(battles, worths, prices, table, other_player)
    titles = {"": ""} | {army: army for army in battles.armies} | dict(originals.scenario.file.factions)
    armies = [titles[army] for army in battles.armies]
    found = list(_limits(battles, settlement, proof, armies, brief, fielded))
    red = Estimate.of(proof.after.scores, len(proof.after.scores), SCORE)
    report = heading("balance", brief.think) | {
        "title": " against ".join(armies) if originals.scenario.file.factions else Path(originals.root).stem,
        "points": battles.budget,
        "player": brief.player,
        "other_player": brief.other_player,
        "seed": brief.seed,
        "games": workers.games,
        "anchor": {"faction": titles[(item := battles.items[worths.anchor.item]).army], "item": item.name},
        "rounds": [asdict(each) for each in settlement.rounds],
        "settled": settlement.settled,
        "before": _rows(proof.before.matchups(), armies),
        "after": _rows(proof.after.matchups(), armies),
        "with_other_player": _rows(proof.other_player, armies),
        "with_built_lists": _rows(proof.built_lists, armies),
        "list_building": dict(zip(("before", "after"), map(_score, proof.list_building), strict=True)),
        "red_seat": _score(red) if battles.seats_are_even else None,
        "prices": [{"faction": titles[item.army]} | row for item, row in price_rows(worths, prices)],
        "limits": [{"kind": kind, "sentence": sentence} for kind, sentence in found],
        "folder": str(folder),
        "files": list(originals.copies),
        "scenario": originals.root,
    }
    save_report(report, folder)
    for name, content in repriced(originals, battles.items, prices).items():
        write_with_backup(folder / name, content)
    return report


def _anchor(items: list[Item], given: str) -> Anchor:
    name, equals, text = given.partition("=")
    try:
        item = find_unit(items, name.strip())
        points = float(text) if equals else items[item].listed
    except InputError as error:
        raise InputError(f"--anchor: {error}") from None
    except ValueError:
        raise InputError(f"--anchor: {text!r} is no price; write it as in trooper=10") from None
    if not (0 < points <= 5000 and items[item].listed):
        raise InputError("--anchor: its price must be above 0 and at most 5000, both here and in its file")
    return Anchor(item, points)


def _prove(battles: Battles, worths: Worths, prices: Numbers, games: int, other_player: Contender) -> Proof:
    """All on one set of new seeds, half of them with the armies in each other's seats."""
    halves, slopes = np.array_split(battles.new_seeds(games), 2), worths.appraisal.slopes
    lists = (worths.listed, prices)
    tables = [[battles.play_on(halves[seat], each, seat) for seat in (0, 1)] for each in lists]
    tables.append([battles.play_on(halves[seat][::2], prices, seat, player=other_player) for seat in (0, 1)])
    tables.append([battles.play_on(halves[seat][::2], prices, seat, slopes) for seat in (0, 1)])
    duels = [
        [
            (side, battles.play_on(halves[seat][side::8], each, seat, slopes, builder))
            for seat in (0, 1)
            for side, builder in enumerate((RED, BLUE))
        ]
        for each in lists
    ]
    before, after, other, built = (Sample.joined([played() for played in table]) for table in tables)
    scores = [np.concatenate([np.abs(side - played().scores) for side, played in duel]) for duel in duels]
    first, last = (Estimate.of(each, len(each), SCORE) for each in scores)
    return Proof(before, after, other.matchups(), built.matchups(), (first, last))


def _limits(
    battles: Battles, settlement: Settlement, proof: Proof, armies: list[str], brief: Brief, fielded: bool
) -> Iterator[limits.Limit]:
    items, after = battles.items, proof.after.matchups()
    names = [f"{i.army}.{i.name}" if sum(i.name == other.name for other in items) > 1 else i.name for i in items]
    if battles.seats_are_even:
        yield from limits.of_table(Estimate.of(proof.after.scores, len(proof.after.scores), SCORE))
    if not fielded:
        cure = "Widen an in_army or a range of models, or choose another --anchor or --points"
        yield "cannot-be-fielded", f"No army fits its limits at the fair prices, so these go part of the way. {cure}."
    yield from limits.of_matchups(after, armies, seats_only=not any(item.army for item in items))
    yield from limits.of_units(settlement, names)
    checks = {
        ("depends-on-skill", f"When {brief.other_player} plays"): proof.other_player,
        ("depends-on-lists", "When both sides build their lists"): proof.built_lists,
    }
    yield from limits.of_checks(after, checks, armies)
    yield from limits.of_items(settlement.worths, names)
    if settlement.worths.measured and not settlement.settled:
        yield "unsettled", "Some prices were still moving when the games ran out. Run balance again on the new files."


def price_rows(worths: Worths, prices: Numbers) -> Iterator[tuple[Item, Json]]:
    """An interval is stretched to hold the price that is written, which was rounded and perhaps levelled."""
    spreads = np.where(worths.unknown, np.maximum(worths.spreads, z_for() * DOUBT * worths.sizes), worths.spreads)
    for number, item in enumerate(worths.items):
        fair, worth = float(prices[number]), float(worths.points[number])
        low = math.floor(100 * min(fair, max(worth - spreads[number], min(0.0, worths.floors[number])))) / 100
        high = math.ceil(100 * max(fair, worth + spreads[number])) / 100
        verdict = "too cheap" if item.listed < low else "too dear" if item.listed > high else "not shown wrong"
        row = {"item": item.name, "kind": item.kind, "listed": item.listed, "fair": fair, "low": low, "high": high}
        yield item, row | {"verdict": "not measured" if worths.unknown[number] else verdict}


def _score(score: Estimate) -> Json:
    low, high = score.interval()
    return {"score": score.value, "low": low, "high": high, "games": score.games}


def _rows(matchups: Matchups, armies: list[str]) -> list[Json]:
    return [{"a": armies[first], "b": armies[second]} | _score(score) for (first, second), score in matchups.items()]
