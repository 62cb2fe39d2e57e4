"""Sampled odds of the compiled engine against exact ones, worked out from the rulebook with icepool."""

import icepool
import pytest
from icepool import d6, d10, d100
from positions import AHEAD, face_off, firing_line, leader
from sampling import at_start_of, sample
from scipy.stats import chisquare

from dreadfield.engine.jit.records import COMPILED
from dreadfield.engine.model.enums import Phase
from dreadfield.engine.rules.flow.steps import RESUME

pytestmark = pytest.mark.skipif(not COMPILED, reason="too slow uncompiled")

SAMPLES = 10_000
STOLID = {"traits": ["unbreakable"], "wounds": 40}


def agree(counts, exact):
    """A chi-squared test that a sound engine fails once in 10,000 seeds. Rare outcomes share the likeliest's bin."""
    expected = {outcome: SAMPLES * float(exact.probability(outcome)) for outcome in exact.outcomes()}
    if not all(expected.get(outcome) for outcome in counts):
        return False
    bins = sorted((outcome for outcome in expected if expected[outcome] >= 5), key=expected.get)[:-1]
    seen, wanted = [counts[outcome] for outcome in bins], [expected[outcome] for outcome in bins]
    return chisquare([*seen, SAMPLES - sum(seen)], [*wanted, SAMPLES - sum(wanted)]).pvalue > 1e-4


def failures(table):
    red = table["Red"]
    return sample(at_start_of(table, Phase.NERVE), RESUME, lambda: red.dazed, SAMPLES)


@pytest.mark.parametrize("leadership", [2, 5, 7, 9, 11])
def test_leadership(leadership):
    counts = failures(face_off({"traits": ["stupid"], "leadership": leadership}))
    assert agree(counts, 2 @ d6 > leadership)
    assert not agree(counts, 2 @ d6 >= leadership)


def test_leadership_under_a_character_and_with_a_second_try():
    table = face_off(
        {"traits": ["stupid", "drilled"], "models": 3, "leadership": 4},
        friends=[leader("Chief", joined="Red", leadership=6)],
        traits={"drilled": {"rerolls": ["leadership"]}},
    )
    assert agree(failures(table), (2 @ d6).lowest(2) > 6)


def wounds_a_hit(damage, toughness=7):
    return damage.map(lambda rolled: max(0, rolled) // toughness)


def throw(attacks):
    return d6.pool(attacks).expand().map(lambda dice: tuple(sorted(dice)), star=False)


def lead_in(ours, theirs):
    def points(own, other):
        return max(own) + max(0, own.count(6) - 1) + other.count(1)

    return points(ours, theirs) - points(theirs, ours)


def exact_duel(attacks=1, weapon_skill=3, initiative=3, melee_weapon=None, hates=None):
    """The wounds that Red deals to a trooper with two Attacks, below 0 for those that it takes."""

    def thrown_again(dice):
        kept = tuple(die for die in dice if die > 1 and max(dice) >= 4)
        return dice if kept == dice else throw(len(dice) - len(kept)).map(lambda more: kept + more, star=False)

    def margin(ours, theirs):
        lead = lead_in(ours, theirs) + weapon_skill - 3
        if melee_weapon and lead <= 0:
            return d6.map(lambda die: lead_in(ours, (*theirs[:-1], die)) + weapon_skill - 3)
        return lead

    hand = throw(attacks).map(thrown_again, star=False) if hates else throw(attacks)
    hits = icepool.map(margin, hand, throw(2)).map({0: (initiative > 3) - (initiative < 3)})
    return hits @ wounds_a_hit(d10 + 3 - 3)


@pytest.mark.parametrize(
    "red",
    [
        {},
        {"attacks": 4, "weapon_skill": 5},
        {"attacks": 2, "initiative": 2},
        {"attacks": 2, "melee_weapon": "sword", "initiative": 4},
        {"attacks": 3, "hates": ["everyone"]},
    ],
)
def test_duels(red):
    table = at_start_of(face_off(STOLID | red, STOLID | {"attacks": 2}).lock("Blue", AHEAD, "Red"), Phase.MELEE)
    ours, theirs = table["Red"].wounds_left, table["Blue"].wounds_left
    counts = sample(table, RESUME, lambda: ours[0] - theirs[0], SAMPLES)
    assert agree(counts, exact_duel(**red))
    assert not agree(counts, exact_duel(**red | {"weapon_skill": red.get("weapon_skill", 3) + 1}))


def degrees_against(target):
    return d100.map(lambda rolled: 1 + (target - rolled) // 10 if rolled <= target else 0)


@pytest.mark.parametrize(
    ("gun", "hits", "damage"),
    [
        ({}, degrees_against(60) > 0, d10),
        ({"semi_auto": 2, "penetration": 2}, ((degrees_against(50) + 1) // 2).clip(0, 2), d10 + 2),
        ({"full_auto": 3, "tearing": True}, degrees_against(40).clip(0, 3), d10.highest(2)),
        ({"storm": True, "dice": 2, "proven": 4}, 2 * (degrees_against(60) > 0), 2 @ d10.clip(4, 10)),
    ],
)
def test_volleys(gun, hits, damage):
    table = firing_line(gun, {"models": 5}, STOLID).begin("shooting")
    target, shoot = table["Blue"].wounds_left, 1
    counts = sample(table, shoot, lambda: 40 - target[0], SAMPLES)
    assert agree(counts, 5 @ (hits @ wounds_a_hit(damage)))
    assert not agree(counts, 5 @ (hits @ wounds_a_hit(damage + 1)))
