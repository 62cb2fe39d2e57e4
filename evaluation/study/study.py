"""When a player takes a risk, and whether it should."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents import Player
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.jit.compiler import Doubles, Ints
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.matches import Score, seeds_for
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, moves_in, pair_means
from dreadfield.evaluation.running.workers import Workers, on_this_thread
from dreadfield.evaluation.stats.estimates import DIFFERENCE, Estimate
from dreadfield.evaluation.study.jobs import Risks, Rollouts
from dreadfield.evaluation.study.risks import FEATURES, RISKS

Table = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Study:
    summary: dict[str, Any]
    features: Table
    """A row of FEATURES for each sampled decision."""
    took: Flags
    advised: Flags


def difference(values: Table, seeds: Ints | None = None) -> dict[str, float]:
    """The mean of differences in score, with its 95% interval. Those that share one of `seeds` count as one trial."""
    trials = np.arange(len(values)) if seeds is None else np.unique(seeds, return_inverse=True)[1]
    return Estimate.ratio(np.bincount(trials, values), np.bincount(trials), len(values), DIFFERENCE).described()


def regrets(gains: Table, takes: Flags) -> Table:
    """The score lost at each decision against the advice. One half of the rollouts advises and the other judges."""
    lost: Table = (((gains > 0).astype(float) - takes.reshape(len(gains), -1)) * gains[:, ::-1]).mean(axis=1)
    return lost


def rule_of_thumb(features: Table, gains: Doubles, seen: Flags | None = None) -> tuple[str, Flags]:
    """The rule "take the risk when one feature is above, or below, a threshold" that does best on the decisions `seen`.

    With it comes its choice at every decision.
    """
    seen = np.ones(len(gains), np.bool_) if seen is None else seen
    rules = [("never", np.zeros(len(gains), np.bool_)), ("always", np.ones(len(gains), np.bool_))]
    for name, column in zip(FEATURES, features.T, strict=True):
        marks = np.quantile(column[seen], np.linspace(0, 1, 21), method="lower") if seen.any() else np.empty(0)
        for threshold in np.unique(np.ceil(1000 * marks) / 1000) + 0.0:  # Rounded, so that the words are the rule.
            rules.append((f"when {name} is above {threshold:g}", column > threshold))
            rules.append((f"when {name} is at most {threshold:g}", column <= threshold))
    return max(rules, key=lambda rule: gains[rule[1] & seen].sum())


def against_thumb(features: Table, gains: Doubles, took: Flags, seeds: Ints) -> tuple[str, dict[str, float]]:
    """A rule of thumb, chosen on half of the games, and what the player gains over it at a decision in the others."""
    seen = np.unique(seeds, return_inverse=True)[1] % 2 == 1
    words, takes = rule_of_thumb(features, gains, seen)
    return words, difference(((took.astype(float) - takes) * gains)[~seen], seeds[~seen])


def study(
    scenario: Scenario,
    player: Player | Contender,
    opponent: Player | Contender,
    games: int,
    seed: int,
    risk: str | None = None,
    decisions: int = 300,
    rollouts: int = 64,
    workers: Workers | None = None,
) -> Study:
    """With no `risk` named, it takes the one that came up more often."""
    if risk is not None and risk not in RISKS:
        raise InputError(f"there is no risk {risk!r}; {suggest(risk, RISKS)}")
    if games < 2 or games % 2 or rollouts < 2 or rollouts % 2 or decisions < 1:
        raise InputError("games and rollouts must be even numbers from 2 up, and decisions at least 1")

    start = workers.start if workers else on_this_thread
    first, second, seeds = Contender.of(player), Contender.of(opponent), seeds_for(games, seed)
    met = start(Risks(scenario, first, second, seeds, recorded=games))()
    kind = list(RISKS).index(risk) if risk else int(np.bincount(met["risk"], minlength=len(RISKS)).argmax())
    chosen, offered = list(RISKS.values())[kind], np.flatnonzero(met["risk"] == kind)
    if not len(offered):
        name = first.player().name
        raise InputError(
            f"in {games} games of {scenario.name!r}, {name} was never offered a risk of {risk or 'either kind'}"
        )
    bound = [
        start(Games(scenario, first.bound_by(doctrine), second, seeds))
        for doctrine in (Doctrine(always=chosen.options), Doctrine(never=chosen.options))
    ]

    rng = np.random.default_rng([seed, 3])
    sample = np.sort(rng.permutation(offered)[:decisions])
    in_game = np.repeat(np.arange(games), met["met"])[sample]
    finishers = first.without_look_ahead(), second.without_look_ahead()  # There are tens of thousands of rollouts.
    branches = [
        start(
            Rollouts(
                *(scenario, *finishers, rng.integers(1 << 62, size=rollouts)),
                battle_seed=int(seeds[game // 2]),
                moves=tuple(moves_in(met, game)[:decision]),
                psionic=chosen.psionic,
            )
        )
        for game, decision in zip(in_game, met["decision"][sample], strict=True)
    ]
    free, (always, never) = pair_means(met["score"]), (pair_means(played()["score"]) for played in bound)
    # By how much the risk beats declining it, in each of two separate halves of the rollouts.
    gains = np.array([np.diff(played()["score"].reshape(2, -1, 2)).mean(axis=(1, 2)) for played in branches])
    features, took = met["features"][sample], met["took"][sample]
    thumb, over_thumb = against_thumb(features, gains.mean(axis=1), took, seeds[in_game // 2])
    regret, score = float(regrets(gains, took).mean()), Score.of(free)
    summary = {"risk": chosen.name, "games": games, "score": score.score, "low": score.low, "high": score.high}
    summary |= {"always": float(always.mean()), "never": float(never.mean())}
    summary |= {"over_always": difference(free - always), "over_never": difference(free - never)}
    summary |= {
        "decisions": len(sample),
        "taken": float(took.mean()),
        "advised": float((gains.mean(axis=1) > 0).mean()),
    }
    summary |= {"regret": regret, "thumb_regret": regret + over_thumb["mean"], "over_thumb": over_thumb, "thumb": thumb}
    return Study(summary, features, took, gains.mean(axis=1) > 0)
