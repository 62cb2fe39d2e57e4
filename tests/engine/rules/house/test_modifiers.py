import random
import tomllib
from pathlib import Path

import pytest
from specialists import Table, man, psychic, tank

from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.model.enums import Stat
from dreadfield.engine.rules.core.contact import engage
from dreadfield.engine.rules.core.modifiers import toughness
from dreadfield.engine.rules.psychology.leadership import leadership

ROOT = Path(__file__).parents[4]
EXAMPLE = ROOT / "examples" / "house-rules.toml"
TRAITS = tomllib.loads(EXAMPLE.read_text("utf-8"))["traits"]


def lost_melee(bearer, dice):
    """A red model at (10, 10) is outnumbered, loses by one with no wounds dealt, and needs a 6."""
    red = [man("Line", (10, 10), attacks=0, toughness=40), bearer]
    table = Table(red, [man("Foe", (10, 11.3), models=2, attacks=0)], traits=TRAITS, rules={"gang_limit": 1})
    table.state.rules.panic_at_lost_melee = False
    engage(table.state, table["Line"], table["Foe"])
    return table.begin("melee", dice)


def nerve(table, name):
    return leadership(table.state, table[name], Stat.LEADERSHIP)


@pytest.mark.rule("MELEE-3", "LD-1")
def test_a_banner_rerolls_a_failed_break_test_within_twelve_inches():
    def bearer(gap, **keys):
        return man("Bearer", (11 + gap, 10), traits=["banner", "unbreakable"], **keys)

    assert lost_melee(bearer(12), [3, 4, 3, 3]).tests("MELEE-3") == [("Line", False), ("Line", True)]
    assert lost_melee(bearer(12), [3, 3]).tests("MELEE-3") == [("Line", True)]
    assert lost_melee(bearer(12), [3, 4, 3, 4, 1, 1])["Line"].broken
    assert lost_melee(bearer(12.1), [3, 4, 1, 1])["Line"].broken
    assert lost_melee(bearer(12, hidden=True), [3, 4, 1, 1])["Line"].broken


@pytest.mark.rule("LD-1", "TERROR-3")
@pytest.mark.parametrize(("gap", "needed"), [(6, 6), (6.1, 7)])
def test_a_dreadful_enemy_costs_a_point_of_leadership_within_six_inches(gap, needed):
    red = [man("Line", (10, 10), traits=["banner"])]
    table = Table(red, [man("Wraith", (10, 11 + gap), traits=["dreadful", "terror"])], traits=TRAITS)
    assert table.begin("nerve", [1, 1]).needed("TERROR-3") == [needed]


@pytest.mark.rule("LD-1")
def test_an_aura_does_not_stack_and_spares_its_own_side():
    blue = [man("Wraith", (10, 14), traits=["dreadful"]), man("Twin", (14, 10), traits=["dreadful"])]
    table = Table([man("Line", (10, 10))], blue, traits=TRAITS)
    assert (nerve(table, "Line"), nerve(table, "Twin")) == (6, 7)


@pytest.mark.rule("CORE-11")
@pytest.mark.parametrize("hidden", ["Line", "Wraith"])
def test_an_aura_reaches_neither_into_nor_out_of_hiding(hidden):
    table = Table([man("Line", (10, 10))], [man("Wraith", (10, 16), traits=["dreadful"])], traits=TRAITS)
    table[hidden].hidden = True
    assert nerve(table, "Line") == 7


@pytest.mark.rule("MELEE-1")
def test_a_furious_unit_has_one_more_attack_only_in_the_turn_of_its_charge():
    red = [man("Reaver", (10, 10), traits=["furious"], weapon_skill=2)]
    table = Table(red, [man("Foe", (10, 15))], traits=TRAITS)
    table.begin("movement").answer("charge", "Foe").answer("hold").begin("melee", [2, 3, 3])
    table.next_turn().begin("melee", [4, 3])
    assert [event.dice for event in table.said("duel")] == [(2, 3, 3), (4, 3)]


@pytest.mark.rule("CORE-3")
def test_the_example_file_plays_and_is_the_example_in_the_docs():
    battle, chooser = Battle(load_scenario(EXAMPLE, {"turns": 2}), seed=1), random.Random(1)
    while not battle.over:
        battle.apply(chooser.choice(battle.legal_actions()))
    assert battle.turn == 2
    blocks = (ROOT / "docs" / "house-rules.md").read_text("utf-8").split("```toml")[1:]
    shown = [tomllib.loads(block.split("```")[0]).get("traits", {}) for block in blocks]
    assert {name: trait for block in shown[:3] for name, trait in block.items()} == TRAITS


def test_the_other_examples_in_the_docs_play():
    blocks = (ROOT / "docs" / "house-rules.md").read_text("utf-8").split("```toml")[5:]
    document = tomllib.loads("".join(block.split("```")[0] for block in blocks))
    army = [{"profile": "witch"}, {"profile": "troll", "traits": ["regenerates", "impact"]}]
    battle = Battle(document | {"red": army, "blue": army, "table": [24, 24]}, seed=1)
    battle.play_out("tactician", "tactician")
    assert battle.state.traits_fired[0] > 0


@pytest.mark.rule("CORE-3")
@pytest.mark.parametrize(
    ("when", "field", "value", "before"),
    [
        ("charging", "charged", True, 7),
        ("in-melee", "engaged", True, 7),
        ("in-cover", "cover", 1, 7),
        ("in-the-open", "cover", 1, 9),
        ("stationary", "moved", True, 9),
        ("shaken", "shaken", True, 7),
        ("broken", "broken", True, 7),
        ("below-half", "models", 1, 7),
    ],
)
def test_each_condition(when, field, value, before):
    traits = {"tough": {"when": when, "modifiers": {"toughness": 2}}}
    table = Table([man("Squad", (10, 10), models=4, traits=["tough"])], traits=traits)
    table["Squad"].models = 2
    assert toughness(table.state, table["Squad"]) == before
    setattr(table["Squad"], field, value)
    assert toughness(table.state, table["Squad"]) == 7 + 9 - before


@pytest.mark.rule("PSI-3", "SHOOT-2")
def test_house_rules_reach_the_psi_roll_and_rolls_to_hit():
    traits = {"gifted": {"modifiers": {"psi-roll": 1}, "rerolls": ["ballistic-skill"]}}
    table = Table([psychic(traits=["gifted"], weapon="pistol")], [man("Foe", (10, 20))], traits=traits)
    assert table.cast("fog", dice=[2, 3])["Foe"].fogged
    assert table.begin("shooting").answer("shoot", "Foe", [99, 1, 10])["Foe"].models == 0


@pytest.mark.rule("VEHICLE-7", "CORE-1")
def test_house_rules_reach_a_crews_nerve():
    traits = {"steady": {"modifiers": {"terror-test": 2}, "rerolls": ["terror-test"]}}
    table = Table([tank(traits=["steady"])], [man("Horror", (24, 15), traits=["terror"])], traits=traits)
    assert table.begin("nerve", [61, 60]).tests("TERROR-3") == [("Russ", False), ("Russ", True)]


@pytest.mark.rule("CORE-3")
@pytest.mark.parametrize(
    ("trait", "reason"),
    [
        ({}, "it does nothing"),
        ({"modifiers": {"luck": 1}}, "luck"),
        ({"rerolls": ["attacks"]}, "attacks"),
        ({"reach": "friends", "modifiers": {"move": 1}}, "within"),
        ({"when": "tuesday", "modifiers": {"move": 1}}, "tuesday"),
    ],
)
def test_a_faulty_house_rule_is_refused(trait, reason):
    with pytest.raises(InputError, match=f"traits.odd.*{reason}"):
        Table([man("Line", (10, 10))], traits={"odd": trait})
