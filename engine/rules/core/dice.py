"""Random streams, the battle's dice, and the d100 test."""

import numpy as np

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_EVENT_DICE, State, Stream

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)
_CLOCK = np.round(np.exp(-2j * np.pi * np.arange(13) / 12), 12)

FUMBLE = -99
"""The degrees of a roll of 100, which is always a mishap."""


@rule
def random_bits(stream: Stream) -> int:
    """63 random bits. NumPy's functions wrap round silently, compiled or not; its operators would warn."""
    mixed = np.add(np.uint64(stream.seed), _GOLDEN)
    stream.seed = mixed
    mixed = np.multiply(mixed ^ (mixed >> np.uint64(30)), _MIX_1)
    mixed = np.multiply(mixed ^ (mixed >> np.uint64(27)), _MIX_2)
    return int((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(1))


@rule
def seed_stream(stream: Stream, seed: int, lane: int) -> None:
    """One seed gives unrelated streams, one for each lane."""
    stream.seed = np.uint64(seed)  # type: ignore[assignment]
    stream.seed = np.uint64(random_bits(stream) ^ lane)  # type: ignore[assignment]
    stream.seed = np.uint64(random_bits(stream))  # type: ignore[assignment]


@rule
def below(stream: Stream, limit: int) -> int:
    return (random_bits(stream) >> 31) * limit >> 32


@rule
def between(stream: Stream, least: int, most: int) -> int:
    return least + below(stream, most - least + 1)


@rule
def uniform(stream: Stream, least: float = 0.0, most: float = 1.0) -> float:
    return least + (most - least) * (random_bits(stream) >> 10) / 9007199254740992.0


@rule
def roll(state: State, sides: int) -> int:
    result = _scripted(state, sides) if state.script.on else 1 + below(state.dice, sides)
    if state.log.on and state.log.rolled < MAX_EVENT_DICE:
        state.log.dice[state.log.rolled] = result
        state.log.rolled += 1
    return result


@rare_rule
def _scripted(state: State, sides: int) -> int:
    script = state.script
    script.used += 1
    if script.used <= script.count and 1 <= script.rolls[script.used - 1] <= sides:
        return script.rolls[script.used - 1]
    script.misfits += 1
    return 1 + below(state.dice, sides)


@rule
def roll_sum(state: State, dice: int, sides: int) -> int:
    total = 0
    for _ in range(dice):
        total += roll(state, sides)
    return total


@rule
def pick_up_dice(state: State) -> None:
    """The next event shows only the dice rolled from here on."""
    state.log.rolled = state.log.noted = 0


@rule
def random_heading(state: State, ahead: Point) -> Point:
    """A D12 read as a clock face, with twelve straight ahead."""
    return complex(ahead * _CLOCK[roll(state, 12)])


@rule
def target_number(state: State, skill: int, modifier: int) -> int:
    """CORE-8: modifiers total at most ±60."""
    return skill + max(-state.rules.modifier_limit, min(state.rules.modifier_limit, modifier))


@rule
def degrees(rolled: int, target: int) -> int:
    """CORE-8: degrees of success, or of failure below zero. 1 always passes and 100 always fails."""
    if rolled == 100:
        return FUMBLE
    if rolled <= target:
        return 1 + (target - rolled) // 10
    return 1 if rolled == 1 else -1 - (rolled - target) // 10


@rule
def d100_test(state: State, target: int) -> int:
    """CORE-8: roll at or under the target."""
    state.fired[RuleId.CORE_8] += 1
    return degrees(roll(state, 100), target)


@rule
def wins_opposed(starter: int, opponent: int) -> bool:
    """CORE-8: whoever starts an opposed test must pass, and by more degrees."""
    return starter > 0 and starter > opponent
