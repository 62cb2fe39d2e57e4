"""Each chance and range that we show or weigh, against the dice themselves, under randomly made house rules."""

import random

import numpy as np
import pytest
from positions import AHEAD, LEFT, Position, face_off, ground, leader, lost_combat, troops, unit
from sampling import at_start_of, sample
from scipy.stats import binomtest

from dreadfield.engine.analysis.places import AIM
from dreadfield.engine.jit.records import COMPILED, bytes_of
from dreadfield.engine.model.enums import Fate, Phase, Role
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.rules.combat.blasts import dodge_chance, shelter_from
from dreadfield.engine.rules.core.action_points import charge_range, next_charge_range
from dreadfield.engine.rules.core.chances import d100_chance
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.engine.rules.movement.charge import caught_chance
from dreadfield.engine.rules.vehicles.crew import mishap_chance
from dreadfield.engine.rules.vehicles.driving import manoeuvre_target
from dreadfield.envs import Layout, observe
from dreadfield.envs.observation.units import BLOW
from dreadfield.viewer.orders import orders_for

pytestmark = pytest.mark.skipif(not COMPILED, reason="too slow uncompiled")

SAMPLES = 1200
WORLDS = pytest.mark.parametrize("world", range(6))
OWN, FOES = ["knack", "aura"], ["curse"]
DREAD = (RuleId.FEAR_1, RuleId.FEAR_2, RuleId.TERROR_2)


def house_traits(dice, amounts, rerolls=(), whens=("always",)):
    """A trait of the unit's own, an aura of its side's and a curse of the enemy's, each on one of these numbers."""

    def trait(reach):
        stat = dice.choice(sorted(amounts))
        return {
            "reach": reach,
            "within": 0 if reach == "self" else 40,
            "when": dice.choice(whens),
            "modifiers": {stat: dice.choice([-2, -1, 1, 2]) * amounts[stat]},
            "rerolls": [test for test in rerolls if dice.random() < 0.25],
        }

    return {"knack": trait("self"), "aura": trait("friends"), "curse": trait("enemies")}


def seen(table, side=0):
    """The observation, by name. Working it out must leave the battle as it was."""
    scenario, before = table.battle.scenario, bytes_of(table.state).copy()
    cells = observe(table.battle, ("red", "blue")[side], layout=Layout.of(scenario))[0]
    assert (bytes_of(table.state) == before).all()
    return dict(zip(Layout.of(scenario).observation_names(), cells.tolist(), strict=True))


def offer(table, verb, target=None):
    """An answer's place among the offers, and the chances that the page shows for it."""
    action = next(a for a in table.battle.legal_actions() if (a.verb, a.target or a.ability) == (verb, target))
    shown = next(order for order in orders_for(table.battle) if order["index"] == action.index)
    indices = [each.index for each in table.state.offers[: table.state.offer_count]]
    return indices.index(action.index), [odds["chance"] for odds in shown["odds"]]


def logged(table, field):
    """A live view of one field of the log's events."""
    return np.asarray(table.state.log.events)[field]


def passes(table, *rules):
    """An outcome: whether the last test under these rules, which is the re-roll if there was one, was passed."""
    log, rule, passed = table.state.log, logged(table, "rule"), logged(table, "passed")
    return lambda: [
        p for r, p in zip(rule[: log.seen].tolist(), passed.tolist(), strict=False) if r in rules and p >= 0
    ][-1]


def happens(table, kind):
    log, kinds = table.state.log, logged(table, "kind")
    return lambda: kind in kinds[: log.seen].tolist()


def assert_as_sampled(table, choice, outcome, chance, *same):
    """A right chance fails this once in 10,000 seeds; one that is 8 points out seldom passes."""
    times = sample(table, choice, outcome, SAMPLES)[1]
    assert binomtest(times, SAMPLES, min(1.0, chance)).pvalue > 1e-4, f"{times / SAMPLES:.3f}, not {chance:.3f}"
    assert list(same) == pytest.approx([chance] * len(same), abs=1e-6)


def test_a_drilled_crew_that_is_charged_by_a_horror():
    table = Position(
        [unit("Horror", "horror", [24, 12])],
        [unit("Tank", "leman-russ", [24, 19], leadership=8, traits=["drilled"])],
        traits={"drilled": {"modifiers": {"terror-test": 2}, "rerolls": ["terror-test"]}},
    ).begin("movement")
    charge, shown = offer(table, "charge", "Tank")
    assert_as_sampled(table, charge, passes(table, *DREAD), 0.84, seen(table)["enemy0.dares_actor"], shown[0])


@WORLDS
@pytest.mark.parametrize("who", ["charger", "target", "crew"])
def test_fear_and_terror_in_a_charge(world, who):
    dice = random.Random(f"{who} {world}")
    dread = dice.choice(["fear", "terror"])
    tests = ("leadership", f"{dread}-test")
    traits = house_traits(dice, dict.fromkeys(tests, 1), tests, ("always", "charging", "charging", "in-the-open"))
    tested, cause = {"traits": OWN, "leadership": dice.randint(5, 8)}, {"traits": [dread, *FOES]}
    if who == "crew":
        table = Position(
            [troops("Red", [24, 12], **cause)], [unit("Blue", "leman-russ", [24, 19], **tested)], traits=traits
        )
    elif who == "target":
        table = face_off(cause, tested | {"models": 3}, foes=[leader("Chief", joined="Blue")], traits=traits)
    else:
        table = face_off(tested | {"hidden": world % 2 == 0}, cause, traits=traits)
    charge, shown = offer(table.begin("movement"), "charge", "Blue")
    column = "enemy0.actor_dares" if who == "charger" else "enemy0.dares_actor"
    assert_as_sampled(table, charge, passes(table, *DREAD), seen(table)[column], shown[0])


@WORLDS
def test_panic_and_rally(world):
    dice, tests = random.Random(world), ("leadership", "panic-test", "rally-test")
    traits = house_traits(dice, dict.fromkeys(tests, 1), tests, ("always", "broken", "stationary"))
    table = face_off({"traits": OWN}, {"traits": FOES}, 12, friends=[troops("Mob", [5, 5], 3)], traits=traits)
    table.place("Mob", 2, LEFT, "Red")["Mob"].broken = True
    chance = seen(table)["friend0.nerve"]
    assert_as_sampled(at_start_of(table, Phase.NERVE), RESUME, passes(table, RuleId.PANIC_1), chance)
    table["Mob"].broken, table["Red"].broken = False, True
    chance = seen(table)["friend0.nerve"]
    assert_as_sampled(at_start_of(table, Phase.RALLY), RESUME, passes(table, RuleId.BREAK_2), chance)


@WORLDS
def test_the_break_test_as_it_looks_before_the_melee(world):
    dice, tests = random.Random(world), ("leadership", "break-test")
    traits = house_traits(dice, dict.fromkeys(tests, 1), tests, ("always", "in-melee"))
    red, blue = {"traits": [*OWN, *["stubborn"] * (world % 2)], "leadership": 8}, {"traits": FOES}
    chance = seen(face_off(red, blue, traits=traits))["friend0.resolve"]
    table = at_start_of(lost_combat(red, 2, blue, traits=traits), Phase.MELEE)
    assert_as_sampled(table, RESUME, passes(table, RuleId.MELEE_3), chance)


def firing_range(dice, shooter):
    """Each hit takes one of Blue's 40 wounds, which are worth a point each."""
    gun = {
        "range": 24,
        "dice": 1,
        "bonus": 19,
        "penetration": 9,
        "accurate": dice.random() < 0.5,
        "storm": dice.random() < 0.3,
    }
    gun |= dice.choice([{}, {"semi_auto": 3}, {"full_auto": 4}])
    rules = {"modifier_limit": dice.choice([10, 60]), "short_range_bonus": dice.choice([10, 40]), "jam_roll": 60}
    return Position(
        [shooter],
        [troops("Blue", [24, 20], wounds=40, points=40, toughness=20, traits=["unbreakable", *FOES])],
        weapons={"gun": gun},
        rules=rules | {"burst_jam_roll": 40},
        traits=house_traits(dice, {"ballistic-skill": 10, "range": 3}, ["ballistic-skill"]),
    ).place("Blue", dice.choice([8, 11, 14]), AHEAD, "Red")


@WORLDS
def test_a_shot(world):
    table = firing_range(random.Random(world), troops("Red", [24, 5], weapon="gun", traits=OWN)).begin("shooting")
    table["Red"].ap = table.state.rules.shoot_cost + AIM // table.state.rules.aim_per_action_point
    (shoot, shown), wounds = offer(table, "shoot", "Blue"), table["Blue"].wounds_left
    assert_as_sampled(table, shoot, lambda: wounds[0] < 40, shown[0])
    hits = np.array(list(sample(table, shoot, lambda: 40 - wounds[0], 2 * SAMPLES).elements()))
    assert seen(table)["enemy0.fire_dealt"] / BLOW == pytest.approx(hits.mean(), abs=4 * hits.std() / len(hits) ** 0.5)


@WORLDS
def test_a_shot_from_a_gun_that_may_jam(world):
    tank = unit("Red", "leman-russ", [24, 5], pintle_weapon="gun", traits=OWN)
    table = firing_range(random.Random(world), tank).begin("shooting")
    verb = [action.verb for action in table.battle.legal_actions() if action.verb.startswith("fire")][-1]
    (fire, shown), wounds = offer(table, verb), table["Blue"].wounds_left
    dealt = seen(table)["enemy0.fire_dealt"] / BLOW
    assert_as_sampled(table, fire, lambda: wounds[0] < 40, shown[0])
    hits = np.array(list(sample(table, fire, lambda: 40 - wounds[0], 2 * SAMPLES).elements()))
    assert dealt == pytest.approx(hits.mean(), abs=4 * hits.std() / len(hits) ** 0.5)


@WORLDS
def test_dodging_a_template(world):
    dice = random.Random(world)
    table = face_off(
        {"weapon": "gun", "traits": FOES},
        {"wounds": 40, "traits": OWN, "initiative": 4},
        weapons={"gun": {"range": 24} | ({"spray": True} if world % 2 else {"blast": 20})},
        rules={"scatter_dice": 0, "blast_cover_bonus": dice.choice([10, 30])},
        traits=house_traits(dice, {"initiative": 1}),
        terrain=[ground("ruin", [24, 19], [6, 4])],
    ).begin("shooting")
    shelter = shelter_from(table.state, table["Blue"], table.state.weapons[table["Red"].gun])
    log, kinds, units = table.state.log, logged(table, "kind"), logged(table, "unit")

    def dodged():
        return not ((kinds == EventKind.BLASTED) & (units == table["Blue"].id))[: log.seen].any()

    assert_as_sampled(
        table, offer(table, "shoot", "Blue")[0], dodged, dodge_chance(table.state, table["Blue"], shelter)
    )


@WORLDS
def test_being_caught_in_flight(world):
    dice = random.Random(world)
    table = face_off(
        {"move": 8, "traits": FOES},
        {"move": 6, "traits": OWN},
        dice.uniform(5, 9),
        rules={"flee_dice": dice.randint(1, 2), "fast_flee_dice": dice.randint(3, 4)},
        traits=house_traits(dice, {"move": 1}, whens=("always", "broken")),
        table=[48, 72],
    )
    table.begin("movement").answer("charge", "Blue")
    chance = caught_chance(
        table.state, table["Blue"], charge_range(table.state, table["Red"]) - table.gap("Red", "Blue")
    )
    assert_as_sampled(table, offer(table, "flee")[0], happens(table, EventKind.CAUGHT), chance)


@pytest.mark.parametrize("world", range(12))
def test_in_charge_range_tells_whether_the_enemy_is_offered_the_charge_at_its_next_order(world):
    dice = random.Random(world)
    table = face_off(
        {"traits": FOES},
        {"move": 7, "models": 3, "action_points": dice.randint(3, 6), "traits": OWN},
        foes=[leader("Chief", joined="Blue", move=dice.choice([5, 7]))],
        rules={"charge_moves_per_action_point": dice.choice([0.25, 0.5]), "charge_moves": dice.choice([1.5, 2.0])},
        traits=house_traits(
            dice, {"move": 1, "action-points": 1}, whens=("always", "charging", "shaken", "stationary")
        ),
        table=[48, 72],
    )
    blue, has_moved = table["Blue"], world % 2 == 1
    table.begin("movement")
    if has_moved:
        blue.ordered, blue.moved, blue.ap, blue.shaken_next = True, True, 0, world % 4 == 1
    inches, start = next_charge_range(table.state, blue), bytes_of(table.state).copy()
    for beyond in (-0.1, 0.1) if inches else (0.1,):
        bytes_of(table.state)[:] = start
        shown = seen(table.place("Blue", inches + beyond, AHEAD, "Red"))["enemy0.in_charge_range"]
        if has_moved:
            table.next_turn()
        table.begin("movement").skip_to("Blue")
        assert shown == bool(table.offered("charge")) == (beyond < 0)


@WORLDS
def test_the_psionic_roll(world):
    dice = random.Random(world)
    rules = {"psi_success": dice.randint(7, 10), "psi_collapse": 4, "psi_double_one_kills": world % 2 == 0}
    seer = leader("Seer", [24, 12], OWN, psi_level=1)
    table = Position(
        [seer, troops("Guard", [5, 5])],
        [troops("Blue", [24, 30], traits=FOES)],
        rules=rules,
        traits=house_traits(dice, {"psi-roll": 1}),
    ).begin("psionics")
    (cast, shown), header, seer = offer(table, "cast", "power"), seen(table), table["Seer"]
    assert_as_sampled(table, cast, passes(table, RuleId.PSI_3), header["psi_success"], shown[0])
    assert_as_sampled(table, cast, lambda: seer.fate == Fate.KILLED, header["psi_death"] / 10)
    assert_as_sampled(table, cast, lambda: seer.fate == Fate.COLLAPSED, header["psi_collapse"] / 10)


@WORLDS
def test_a_manoeuvre_and_its_mishap(world):
    dice = random.Random(world)
    rules = {"mishap_degrees": dice.randint(1, 5), "evade_modifier": dice.choice([-70, 0, 70]), "modifier_limit": 20}
    table = Position([unit("Tank", "leman-russ", [24, 18])], [troops("Blue", [3, 33])], rules=rules).begin("movement")
    table["Tank"].vehicle.crew[Role.DRIVER].inspired = world % 2 == 0
    needed, shown = manoeuvre_target(table.state, table["Tank"], rules["evade_modifier"]), offer(table, "evade")[1]
    straight_on = offer(table.answer("evade"), "hold")[0]
    assert_as_sampled(table, straight_on, passes(table, RuleId.DRIVE_2), d100_chance(needed), shown[0])
    assert_as_sampled(table, straight_on, happens(table, EventKind.OUT_OF_CONTROL), mishap_chance(table.state, needed))


@pytest.mark.parametrize("leadership", [2, 6, 10])
def test_terrify(leadership):
    horror = troops("Horror", [24, 12], traits=["terror"], leadership=leadership)
    table = Position([horror], [unit("Tank", "leman-russ", [24, 19])]).begin("movement").answer("charge", "Tank", [100])
    terrify, shown = offer(table, "terrify")
    assert_as_sampled(table, terrify, happens(table, EventKind.TERRIFIES), shown[0])


@WORLDS
def test_breaking_down_a_door(world):
    dice = random.Random(world)
    table = face_off(
        {"models": 2, "traits": OWN},
        {"traits": FOES},
        16,
        friends=[leader("Chief", joined="Red", strength=dice.randint(2, 5))],
        rules={"door_strength": dice.randint(6, 9)},
        traits=house_traits(dice, {"strength": 1}),
        terrain=[ground("building", [24, 7], [4, 4], door="blue", sealed=True)],
    ).begin("movement")
    batter, shown = offer(table, "use", table.offered("use")[0])
    assert_as_sampled(table, batter, passes(table, RuleId.SITE_2), shown[0])
