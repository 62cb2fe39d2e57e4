"""When a player takes a risk, and whether it should."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents import Player
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.jit.compiler import Doubles, Ints
from dreadfield.engine.jit.records import copy_record, new, new_array
from dreadfield.engine.model.state import State
from dreadfield.envs.games import Doctrine, Game
from dreadfield.evaluation.matches import Score
from dreadfield.evaluation.running.arena import FREE, battle_seeds, play_out, play_pairs, scores_of
from dreadfield.evaluation.stats.estimates import DIFFERENCE, Estimate
from dreadfield.evaluation.study.risks import FEATURES, RISKS, Risk, branch, taken

Table = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Decision:
    seed: int
    """Of its game. Decisions that share one are not independent."""
    state: State
    features: Doubles
    took: bool


@dataclass(frozen=True)
class Study:
    summary: dict[str, Any]
    features: Table
    """A row of FEATURES for each sampled decision."""
    took: Flags
    advised: Flags


class _Watched(Player):
    """Plays as another player does, and keeps an even sample of the decisions at which each risk was on offer."""

    def __init__(self, player: Player, most: int, seed: int) -> None:
        super().__init__(player.name, seed)
        self.player, self.most = player, most
        self.met, self.samples = dict.fromkeys(RISKS, 0), {name: dict[int, Decision]() for name in RISKS}

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        actions, features = self.player.decide(scenario, games, numbers), np.empty(len(FEATURES))
        for number, action in zip(numbers, actions, strict=True):
            for name, risk in RISKS.items():
                if (took := taken(games[number], risk.psionic, action, features)) >= 0:
                    self.met[name] += 1
                    place = (
                        self.met[name] - 1 if self.met[name] <= self.most else int(self._seeds.integers(self.met[name]))
                    )
                    if place < self.most:
                        seed = int(games[number].seed)
                        self.samples[name][place] = Decision(seed, new(State), features.copy(), bool(took))
                        copy_record(self.samples[name][place].state, games[number].state)
        return actions


def difference(values: Table, seeds: Ints | None = None) -> dict[str, float]:
    """The mean of differences in score, with its 95% interval. Those that share one of `seeds` count as one trial."""
    trials = np.arange(len(values)) if seeds is None else np.unique(seeds, return_inverse=True)[1]
    mean = Estimate.ratio(np.bincount(trials, values), np.bincount(trials), len(values), DIFFERENCE)
    return dict(zip(("mean", "low", "high"), (mean.value, *mean.interval()), strict=True))


def _gains(scenario: Scenario, player: Player, opponent: Player, risk: Risk, decision: Decision, seeds: Ints) -> Table:
    """By how much the risk beats declining it, in each of two separate halves of the rollouts."""
    games = new_array(Game, 2 * len(seeds))
    branch(games, decision.state, scenario.plan, risk.psionic, seeds)
    play_out(scenario, games, player, opponent)
    gains: Table = np.diff(scores_of(games).reshape(2, -1, 2)).mean(axis=(1, 2))
    return gains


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
    player: Player,
    opponent: Player,
    games: int,
    seed: int,
    risk: str | None = None,
    decisions: int = 300,
    rollouts: int = 64,
) -> Study:
    """With no `risk` named, it takes the one that came up more often."""
    if risk is not None and risk not in RISKS:
        raise InputError(f"there is no risk {risk!r}; {suggest(risk, RISKS)}")
    if games < 2 or games % 2 or rollouts < 2 or rollouts % 2 or decisions < 1:
        raise InputError("games and rollouts must be even numbers from 2 up, and decisions at least 1")

    def pairs(first: Player, doctrine: Doctrine) -> Table:
        batches = play_pairs(scenario, first, opponent, battle_seeds(seed, games // 2), (doctrine, FREE))
        means: Table = np.concatenate([scores_of(batch) for batch in batches]).reshape(-1, 2).mean(axis=1)
        return means

    watched = _Watched(player, decisions, seed)
    free = pairs(watched, FREE)
    chosen = RISKS[risk or max(RISKS, key=lambda name: watched.met[name])]
    if not (sample := list(watched.samples[chosen.name].values())):
        raise InputError(
            f"in {games} games of {scenario.name!r}, {player.name} was never offered a risk of {risk or 'either kind'}"
        )
    always, never = pairs(player, Doctrine(always=chosen.options)), pairs(player, Doctrine(never=chosen.options))

    luck = np.random.default_rng([seed, 3]).integers(1 << 62, size=(len(sample), rollouts))
    gains = np.array(
        [
            _gains(scenario, player, opponent, chosen, decision, seeds)
            for decision, seeds in zip(sample, luck, strict=True)
        ]
    )
    features, took = np.array([d.features for d in sample]), np.array([d.took for d in sample])
    thumb, over_thumb = against_thumb(features, gains.mean(axis=1), took, np.array([d.seed for d in sample]))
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
