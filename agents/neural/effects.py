"""What a scenario's own power would do at each of its targets, read from its effect and never from its name."""

from dreadfield.engine.analysis.odds import worth, wound_worth
from dreadfield.engine.jit.compiler import Floats, rare_rule, rule, shared_kernel
from dreadfield.engine.jit.overlay import Column, overlay_of
from dreadfield.engine.jit.records import Record, clip_record, fields_of
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, Moment, Reach, Stat, Step, Trait
from dreadfield.engine.model.state import NONE, Effect, Offer, Power, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.estimates import unwarded
from dreadfield.engine.rules.combat.small_arms import gun_range
from dreadfield.engine.rules.core.kinds import exposed_kind, points_left
from dreadfield.engine.rules.core.units import among, body_of, is_revealed, units_of
from dreadfield.engine.rules.house.effects import mean
from dreadfield.engine.rules.house.forced_tests import takes_test
from dreadfield.engine.rules.house.grants import grantable_to
from dreadfield.engine.rules.house.traits import bears, holds, in_reach, side_reached, wounds_missing
from dreadfield.engine.rules.psionics.powers import area_of_effect, candidates, power_reaches
from dreadfield.engine.rules.psychology.fear import nerve_chance
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.foresight import ACTION_SCALE
from dreadfield.envs.observation.units import BLOW


class Effects(Record):
    """One power at one target, summed over the units that it falls on. What is good for the caster counts as positive.

    Points are in twenties. From `shaken` on, each is a rough share of the units' worth, for the network to weigh.
    """

    action: Column
    """The index plus one, in 256ths, of the action that leads to it; 0 in a row that is not used."""
    casualties: Column
    healing: Column
    shaken: Column
    test: Column
    pace: Column
    guard: Column
    melee: Column
    melee_now: Column
    """The same, of units that are engaged."""
    shooting: Column
    nerve: Column
    psionics: Column
    dread: Column
    temper: Column
    """Any other built-in trait."""


EFFECT_COLUMNS = tuple(fields_of(Effects))
EFFECT_WIDTH = len(EFFECT_COLUMNS)
_effects_at = overlay_of(Effects)

_A_STEP = 0.03
"""The share of a unit's worth that stands for a step up in a characteristic, or for a re-roll of it, or for a trait."""
_COLUMN_OF = Stat.column(
    {
        **dict.fromkeys(Stat, EFFECT_COLUMNS.index("nerve")),
        **dict.fromkeys((Stat.MOVE, Stat.ACTION_POINTS), EFFECT_COLUMNS.index("pace")),
        **dict.fromkeys((Stat.TOUGHNESS, Stat.ARMOUR), EFFECT_COLUMNS.index("guard")),
        **dict.fromkeys(
            (Stat.WEAPON_SKILL, Stat.STRENGTH, Stat.INITIATIVE, Stat.ATTACKS, Stat.COMBAT_SCORE, Stat.DAMAGE),
            EFFECT_COLUMNS.index("melee"),
        ),
        **dict.fromkeys(
            (Stat.BALLISTIC_SKILL, Stat.SHOT_DAMAGE, Stat.RANGE, Stat.HIT_ONES), EFFECT_COLUMNS.index("shooting")
        ),
        Stat.PSI_ROLL: EFFECT_COLUMNS.index("psionics"),
    }
)
_MELEE, _SHOOTING, _PSIONICS = map(EFFECT_COLUMNS.index, ("melee", "shooting", "psionics"))
_POINTS_A_STEP = Stat.column({**dict.fromkeys(Stat, 1), Stat.BALLISTIC_SKILL: 10, Stat.RANGE: 6})
_DREADS = Trait.marking([Trait.FEAR, Trait.TERROR])
_STEPS_OF = Trait.column({**dict.fromkeys(Trait, 1), Trait.TERROR: 3, Trait.STUPID: -3, Trait.STUPID_MOUNT: -3})
_UNSURE = 0.4
"""The weight of a trait whose condition does not hold now."""


@rule
def _add_effect(state: State, row: Effects, effect: Effect, unit: Unit, weight: float) -> None:
    whole, a_wound = worth(state, unit), wound_worth(unit)
    lost = mean(effect.wounds) * unwarded(exposed_kind(unit)) * a_wound
    row.casualties -= weight * min(whole, lost + mean(effect.lose_models) * points_left(unit) / max(1, unit.models))
    if mean(effect.heal):
        row.healing += weight * 0.5 * min(whole, min(mean(effect.heal), wounds_missing(unit)) * a_wound)
    row.shaken -= weight * 3 * _A_STEP * whole * (effect.shaken and not unit.shaken_next)
    if effect.test != NONE and takes_test(state, unit, effect.test):
        passes = nerve_chance(state, body_of(state, unit), effect.test)  # type: ignore[arg-type]
        row.test += weight * 0.5 * whole * (passes - (effect.test != Stat.RALLY_TEST))


@rule
def _add_grants(state: State, row: Effects, traits: int, unit: Unit, weight: float) -> None:
    new, step = traits & grantable_to(unit) & ~unit.traits, weight * _A_STEP * worth(state, unit)
    for trait in range(FIRST_HOUSE_TRAIT):
        if (new >> trait) & 1:
            row.dread += step * _STEPS_OF[trait] * _DREADS[trait]
            row.temper += step * _STEPS_OF[trait] * (1 - _DREADS[trait])


@rare_rule
def _add_house_trait(state: State, cells: Floats, number: int, unit: Unit, side: int) -> None:
    house, row = state.house_rules[number], _effects_at(cells, 0)
    weight = (BLOW if unit.side == side else -BLOW) * (1.0 if holds(state, house.when, unit) else _UNSURE)
    unarmed = not unit.is_vehicle and gun_range(state, unit) < 0
    for modifier in state.modifiers[: state.modifier_starts[-1]]:
        column = _COLUMN_OF[modifier.stat]
        useless = (column == _SHOOTING and unarmed) or (column == _PSIONICS and not unit.psi_level)
        if modifier.trait == FIRST_HOUSE_TRAIT + number and not useless:
            steps = modifier.amount / _POINTS_A_STEP[modifier.stat] + modifier.reroll
            gain = weight * _A_STEP * steps * worth(state, unit)
            cells[column] += gain
            row.melee_now += gain * (column == _MELEE and unit.engaged)
    _add_grants(state, row, house.grants, unit, weight)
    if house.on != Moment.NEVER:
        _add_effect(state, row, house.effect, unit, weight * _UNSURE * (7 - max(1, house.roll)) / 6)


@rare_rule
def _add_unit(state: State, cells: Floats, effect: Effect, unit: Unit, side: int) -> None:
    """CORE-11: hidden enemies are left out."""
    if unit.side != side and not is_revealed(unit):
        return
    row, weight, number = (
        _effects_at(cells, 0),
        BLOW if unit.side == side else -BLOW,
        effect.applies - FIRST_HOUSE_TRAIT,
    )
    _add_effect(state, row, effect, unit, weight)
    if effect.applies == NONE:
        return
    if number < 0:
        _add_grants(state, row, 1 << effect.applies, unit, weight)
    elif not bears(unit, number):
        house = state.house_rules[number]
        if house.reach == Reach.SELF:
            _add_house_trait(state, cells, number, unit, side)
            return
        for other in units_of(state, side_reached(house.reach, unit.side)):
            if is_revealed(other) and in_reach(state, unit, other, house.within):
                _add_house_trait(state, cells, number, other, side)


@rule
def _describe(state: State, cells: Floats, psychic: Unit, power: Power, target: Unit, offer: Offer) -> None:
    for column in range(EFFECT_WIDTH):
        cells[column] = 0
    if power.reach == Reach.SELF:
        _add_unit(state, cells, power.effect, target, psychic.side)
    else:
        slots = area_of_effect(state, psychic, power, target)
        for unit in units_of(state, side_reached(power.reach, psychic.side)):
            if among(slots, unit):
                _add_unit(state, cells, power.effect, unit, psychic.side)
    row = _effects_at(cells, 0)
    clip_record(row, BOUND)
    row.action = (offer.index + 1) / ACTION_SCALE


@shared_kernel
def write_effects(state: State, choice: int, cells: Floats) -> int:
    """A row for each target that an offer to cast a power, or to aim one, leaves open. Returns how many."""
    frame, offer, rows = state.frames[state.depth - 1], state.offers[choice], 0
    aiming = frame.step == Step.AIM_SPELL and state.spell.ability == Verb.CAST and offer.verb != Verb.HOLD
    if not aiming and offer.verb != Verb.CAST:
        return 0
    psychic, power = state.units[frame.unit], state.powers[state.spell.power if aiming else offer.target]
    for unit in candidates(state, psychic, power):
        if unit.id == offer.target if aiming else power_reaches(state, psychic, power, unit):
            _describe(state, cells[rows * EFFECT_WIDTH :], psychic, power, unit, offer)
            rows += 1
    return rows
