"""The shape of games: when they are decided, by how much, by what, and how far by luck."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dreadfield.engine.model.enums import Side
from dreadfield.envs.games import Game
from dreadfield.evaluation.breakdown.rosters import game_of_each
from dreadfield.evaluation.output.sheets import Json
from dreadfield.evaluation.running.arena import deal_games, play_out, scores_of
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.running.workers import Later, Workers
from dreadfield.evaluation.stats.estimates import DIFFERENCE, SCORE, Estimate
from dreadfield.evaluation.stats.ratings import Numbers

MARGINS = (0.1, 0.25, 0.5)
"""As shares of an army's cost."""
Fraction = tuple[NDArray[Any], NDArray[Any]]
"""Its top and its bottom in each game."""
_OTHER_DICE = 0x5DEECE66D


def red_scores(tally: Tally) -> Numbers:
    return np.where(tally["seat"] == Side.RED, tally["score"], 1 - tally["score"])


def final_leads(chronicle: Tally) -> Numbers:
    leads: Numbers = chronicle["leads"][np.arange(len(chronicle["turns"])), chronicle["turns"] - 1]
    return leads


def leader_wins(chronicle: Tally, turn: int) -> Fraction:
    """The score of whoever led after this turn, in the games that had a leader and went on."""
    lead, red = chronicle["leads"][:, turn - 1], red_scores(chronicle)
    counted = (lead != 0) & (chronicle["turns"] > turn)
    return np.where(lead > 0, red, 1 - red) * counted, counted


def shares_of(chronicle: Tally) -> dict[str, Fraction]:
    """`from_kills` is of all victory points, and `against_kills` of the games won: by the side that destroyed less."""
    red, ones = red_scores(chronicle), np.ones(len(chronicle["score"]))
    losses = np.zeros((len(red), 2))
    np.add.at(losses, (game_of_each(chronicle["units"]), chronicle["side"]), chronicle["unit_lost"])
    total = chronicle["points"].sum(axis=1)
    return {
        "draws": (red == 0.5, ones),
        "wipe_outs": (chronicle["wiped_out"], ones),
        "from_kills": (total - chronicle["banked"].sum(axis=1), total),
        "against_kills": ((red - 0.5) * (losses[:, 0] - losses[:, 1]) > 0, red != 0.5),
    }


def shape_of(chronicle: Tally) -> Json:
    """Of games that are independent of each other. Leads and margins are in victory points."""
    games, red, final = len(chronicle["score"]), red_scores(chronicle), final_leads(chronicle)
    turns = []
    for turn in range(1, int(chronicle["turns"].max()) + 1):
        leads = np.where(chronicle["turns"] >= turn, chronicle["leads"][:, turn - 1], final)
        row = {"turn": turn, "lead": float(np.abs(leads).mean()), "red_lead": float(leads.mean())}
        turns.append(row | {"leader_wins": _share(leader_wins(chronicle, turn))})
    army = float(chronicle["unit_cost"].sum()) / games / 2
    counts = np.bincount(np.searchsorted(np.multiply(MARGINS, army), np.abs(final[red != 0.5])), minlength=4)
    edges = [round(share * army) for share in MARGINS]
    margins = zip([0, *edges], [*edges, None], counts.tolist(), strict=True)
    return {
        "games": games,
        "turns": turns,
        "margin": float(np.median(np.abs(final))),
        "margins": [{"over": over, "up_to": up_to, "share": count / games} for over, up_to, count in margins],
        **{key: _share(fraction) for key, fraction in shares_of(chronicle).items()},
    }


def _share(fraction: Fraction) -> Json | None:
    top, bottom = (np.asarray(each, np.float64) for each in fraction)
    return Estimate.ratio(top, bottom, int(np.count_nonzero(bottom)), SCORE).described() if bottom.any() else None


class Rematches(Games):
    """Each game is played `again`, with the same armies on the same table and other dice."""

    def tally(self, games: list[Game]) -> Tally:
        table = np.asarray(games)
        again = deal_games(
            self.scenario, self.seeds, table["seat"].astype(np.int64), (self.first.doctrine, self.second.doctrine)
        )
        np.asarray(again)["state"]["dice"]["seed"] ^= np.uint64(_OTHER_DICE)
        play_out(self.scenario, again, self.first.player(), self.second.player())
        return super().tally(games) | {"again": scores_of(again), "games": np.full(len(games), 2)}


def luck_and_initiative(workers: Workers, job: Games) -> Later[Json]:
    """`luck` is 1 where a rematch is a coin toss, and 0 where the armies and the table settle it.

    `going_first` is the score that a side gains by leading on turn 1. `job` is not paired.
    """
    rematches = workers.start(Rematches(job.scenario, job.first, job.second, job.seeds, False))
    orders = [job.scenario.changed({"mission.first": side.label}) for side in Side]
    red_first, blue_first = (workers.start(replace(job, scenario=scenario)) for scenario in orders)

    def read() -> Json:
        games, played = len(job.seeds), rematches()
        upsets = Estimate.of(np.square(played["score"] - played["again"]), games, SCORE).described()
        first = Estimate.of(red_first()["score"] - blue_first()["score"], games, DIFFERENCE).described()
        return {"luck": {key: min(1.0, 2 * share) for key, share in upsets.items()}, "going_first": first}

    return read
