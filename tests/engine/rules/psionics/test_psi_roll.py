from collections import Counter
from itertools import product

import pytest
from icepool import d6
from specialists import Table, man, psychic

from dreadfield.engine import load_scenario
from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.jit.records import copy_record
from dreadfield.engine.model.enums import Fate, Side, Step
from dreadfield.engine.rules.core.units import alive
from dreadfield.engine.rules.flow.turn import begin_turn

LEVELS = (1, 2, 3)


def duel(level=2, rival=2, traits=(), **scenario):
    """Two psychics 9" apart. Fog is the ability of choice here, since it rolls no dice of its own."""
    rival = psychic("Rival", (10, 20), rival, traits) if rival else man("Rival", (10, 20))
    return Table([psychic(level=level, traits=traits)], [rival], **scenario)


def tally(table, ability_dice):
    """Successes, rolls without effect, collapses and deaths, over all 36 rolls of the question in hand."""
    start, outcomes = table.battle.copy().state, Counter()
    for dice in product(range(1, 7), repeat=2):
        copy_record(table.state, start)
        roller = table[table.asked[1]]
        table.answer(*ability_dice, dice)
        outcomes[table.tests("PSI-3")[-1][1], Fate(roller.fate)] += 1
    kinds = [(True, Fate.FIGHTING), (False, Fate.FIGHTING), (False, Fate.COLLAPSED), (False, Fate.KILLED)]
    return [outcomes[kind] for kind in kinds]


def enumerated(modifier, needed):
    def outcome(roll):
        if roll in (2, 12):
            return 3 if roll == 2 else 0
        return 0 if roll + modifier >= needed else 1 if roll + modifier > 3 else 2

    return [(2 @ d6).map(outcome).quantity(kind) for kind in range(4)]


@pytest.mark.rule("PSI-3", "PSI-4")
@pytest.mark.parametrize(("level", "rival"), list(product(LEVELS, (0, *LEVELS))))
def test_the_roll_matches_exact_enumeration(level, rival):
    assert tally(duel(level, rival).begin("psionics"), ("cast", "fog")) == enumerated(level - rival, 8)


@pytest.mark.rule("PSI-3", "PSI-4")
@pytest.mark.parametrize(("level", "rival", "counts"), [(2, 0, [26, 9, 0, 1]), (1, 3, [6, 20, 9, 1])])
def test_the_well_known_odds(level, rival, counts):
    assert tally(duel(level, rival).begin("psionics"), ("cast", "fog")) == counts


@pytest.mark.rule("PSI-BLOCK")
@pytest.mark.parametrize(("level", "rival"), list(product(LEVELS, LEVELS)))
def test_a_block_matches_exact_enumeration(level, rival):
    table = duel(level, rival).cast("fog", dice=[5, 5])
    assert tally(table, ("block", None)) == enumerated(rival - level, 10 + level - rival + 1)


@pytest.mark.rule("PSI-1")
@pytest.mark.parametrize(
    ("red", "reason"),
    [
        ([psychic(), psychic("Second", (20, 10))], r"red\[2\]: a side has at most one psychic, and red has 2"),
        ([psychic(level=0)], r"red\[1\].psi_level: a psychic is of level 1, 2 or 3"),
        ([psychic(level=4)], "a psychic is of level 1, 2 or 3"),
        ([psychic(level=[2, 4])], "a psychic is of level 1, 2 or 3"),
        ([psychic(traits=["zombie"])], "a zombie cannot be a psychic"),
        ([{"profile": "zombie", "psi_level": 1}], "a zombie cannot be a psychic"),
        ([psychic(traits=["rage-victim"])], "a rage-victim cannot be a psychic"),
        ([psychic(traits=["werewolf"])], "a werewolf cannot be a psychic"),
        ([psychic(nature="undead")], "only the living and vampires"),
        ([man("Seer", psi_level=1)], "a psychic is a character"),
    ],
)
def test_forbidden_psychics_are_refused_with_the_reason(red, reason):
    with pytest.raises(InputError, match=rf"{reason}.*\(PSI-1\)"):
        load_scenario({"red": red, "blue": [man("Foe")]})


@pytest.mark.rule("PSI-1")
@pytest.mark.parametrize(("level", "points"), [(1, 16), (2, 19), (3, 22)])
def test_a_level_costs_points_and_a_vampire_may_have_one(level, points):
    table = Table([psychic(level=level, traits=["vampire"], nature="undead", points=10)])
    assert table["Seer"].points == points
    assert table.begin("psionics").asked == ("cast", "Seer")


@pytest.mark.rule("PSI-1", "PSI-2")
@pytest.mark.parametrize(
    ("field", "value", "may_cast"),
    [("shaken", True, True), ("broken", True, False), ("dazed", True, False), ("ap", 2, True), ("ap", 1, False)],
)
def test_who_may_cast(field, value, may_cast):
    table = Table([psychic()])
    setattr(table["Seer"], field, value)
    assert table.begin("psionics").done != may_cast


@pytest.mark.rule("PSI-2")
@pytest.mark.parametrize(("points", "left"), [(8, 3), (5, 3), (4, 2), (3, 1), (2, 0)])
@pytest.mark.parametrize("dice", [(6, 6), (1, 2)])
def test_an_ability_drains_the_psychic_whether_it_works_or_not(points, left, dice):
    assert Table([psychic(action_points=points)]).cast("guide", dice=dice)["Seer"].ap == left


@pytest.mark.rule("PSI-2")
def test_one_ability_a_turn_and_declining_costs_nothing():
    table = Table([psychic()])
    assert table.begin("psionics").answer("hold")["Seer"].ap == 6
    assert table.cast("guide").begin("psionics").done
    assert not table.next_turn().begin("psionics").done


@pytest.mark.rule("PSI-2", "MOVE-5")
def test_casting_gives_a_hidden_psychic_away():
    assert not Table([psychic(hidden=True)]).cast("guide", dice=[1, 2])["Seer"].hidden


@pytest.mark.rule("PSI-3", "CORE-10")
def test_a_collapsed_psychic_counts_as_killed():
    table = duel(1, 3).cast("fog", dice=[2, 3])
    assert (table["Seer"].fate, table.battle.scores["blue"]) == (Fate.COLLAPSED, 16)


@pytest.mark.rule("PSI-4")
@pytest.mark.parametrize("kills", [True, False])
def test_the_double_one_can_be_switched_off(kills):
    assert alive(duel(2, 0, rules={"psi_double_one_kills": kills}).cast("fog", dice=[1, 1])["Seer"]) != kills


@pytest.mark.rule("PSI-4")
def test_a_double_six_succeeds_whatever_is_needed():
    assert duel(1, 0, rules={"psi_success": 20}).cast("fog", dice=[6, 6])["Rival"].fogged


@pytest.mark.rule("PSI-5")
@pytest.mark.parametrize(
    ("first", "second", "lives", "works"),
    [((1, 1), (3, 3), True, True), ((2, 3), (1, 1), False, False), ((2, 3), (2, 3), True, False)],
)
def test_a_hero_may_roll_again_and_the_second_roll_stands(first, second, lives, works):
    table = duel(2, 0, ["hero"]).cast("fog", dice=first)
    assert table.asked == ("reroll", "Seer")
    assert table.answer("reroll", dice=second).done
    assert (alive(table["Seer"]), table["Rival"].fogged) == (lives, works)


@pytest.mark.rule("PSI-5")
def test_a_hero_has_two_rerolls_a_battle_and_is_asked_only_after_a_failure():
    table = duel(2, 0, ["hero"])
    assert table.cast("fog", dice=[3, 3]).done
    table.next_turn().cast("fog", dice=[1, 2]).answer("hold")
    for _ in range(2):
        table.next_turn().cast("fog", dice=[1, 2]).answer("reroll", dice=[1, 2])
    assert table.next_turn().cast("fog", dice=[1, 2]).done


@pytest.mark.rule("PSI-6")
@pytest.mark.parametrize(
    ("dead", "dice", "winner"),
    [(False, [3, 4], Side.RED), (False, [2, 4, 1, 4], Side.BLUE), (True, [3, 4], Side.BLUE)],
)
def test_a_psychic_adds_two_to_initiative_while_in_the_battle(dead, dice, winner):
    table = Table([psychic()])
    if dead:
        table.cast("guide", dice=[1, 1])
    with table._rolling(dice):
        begin_turn(table.state)
    question = table.state.frames[table.state.depth - 1]
    assert (question.step, question.value) == (Step.INITIATIVE, winner)


@pytest.mark.rule("PSI-BLOCK")
@pytest.mark.parametrize(("dice", "fogged"), [((4, 5), True), ((5, 5), False)])
def test_a_block_must_beat_the_attack_and_is_that_turns_ability(dice, fogged):
    table = duel().cast("fog", dice=[4, 5]).answer("block", dice=dice)
    assert (table["Rival"].fogged, table["Rival"].ap, table.done) == (fogged, 3, True)


@pytest.mark.rule("PSI-BLOCK")
def test_a_block_needs_no_eight():
    table = duel(rules={"psi_success": 5}).cast("fog", dice=[2, 3]).answer("block", dice=[3, 3])
    assert not table["Rival"].fogged


@pytest.mark.rule("PSI-BLOCK", "PSI-5")
def test_a_hero_may_reroll_a_block():
    table = duel(traits=["hero"]).cast("fog", dice=[4, 4]).answer("block", dice=[1, 1]).answer("reroll", dice=[4, 5])
    assert (alive(table["Rival"]), table["Rival"].fogged) == (True, False)


@pytest.mark.rule("PSI-BLOCK")
@pytest.mark.parametrize("ability", ["attack", "fog", "hypno"])
def test_mind_attacks_that_succeed_can_be_blocked(ability):
    def attacked(dice):
        return Table([psychic()], [psychic("Rival", (10, 12))]).cast(ability, dice=dice)

    assert attacked([3, 4]).asked == ("cast", "Rival")
    assert attacked([4, 4]).answer("block", dice=[4, 5]).said("blocked")


@pytest.mark.rule("PSI-BLOCK")
def test_a_psychic_that_has_cast_cannot_block():
    table = duel(first="blue").cast("guide")
    assert table.answer("cast", "fog", [4, 4])["Rival"].fogged


@pytest.mark.rule("PSI-BLOCK")
def test_blocking_can_be_switched_off():
    assert duel(rules={"psi_block": False}).cast("fog", dice=[4, 4])["Rival"].fogged


@pytest.mark.rule("PSI-BLOCK", "PSI-FOG", "PSI-3")
def test_fog_on_a_squad_is_aimed_at_its_psychic():
    table = Table([psychic()], [man("Squad", (10, 25), models=4), psychic("Rival", None, 3, joined="Squad")])
    assert table.cast("fog", dice=[4, 5]).asked == ("block", "Rival")
    assert table.needed("PSI-3") == [8]
