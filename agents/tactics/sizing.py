"""What does not depend on where a unit goes. Each fact about an enemy is worked out when a place first needs it."""

from dreadfield.agents.tactics.attacks import charge_worth, harm_worth, ramp
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine.analysis.odds import mobile_share
from dreadfield.engine.analysis.places import (
    BANDS,
    UNKNOWN,
    dealt_steps,
    fire_dealt,
    last_step,
    objective_gap,
    pace,
    take_survey,
)
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import Ground
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.small_arms import gun_range, must_stand_to_fire
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import all_units, enemies_of, gap, has_footprint, headcount, is_revealed
from dreadfield.engine.rules.flow.victory import objective_worth


@rule
def size_up(state: State, mind: Mind, unit: Unit) -> None:
    take_survey(state, mind.survey, unit)
    mind.reach = 48.0 if unit.is_vehicle else max(0.0, gun_range(state, unit))
    encumbered = must_stand_to_fire(state, unit)
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            foe = mind.foes[enemy.slot]
            for band in range(BANDS):
                foe.our_fire[band] = UNKNOWN
            foe.our_charge = foe.their_charge = UNKNOWN
            foe.mobile_fire = UNKNOWN if encumbered else 1.0
    _weigh_claims(state, mind, unit)


@rule
def _add_presence(state: State, mind: Mind, unit: Unit, side: int, share: float) -> None:
    """Its models at each objective, and some of them where it could soon be."""
    models, soon = headcount(state, unit), 1.5 * pace(state, unit) + 1
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        claim, beyond = mind.claims[number], objective_gap(state, unit, unit.at, objective)
        present = float(models) if beyond == 0 else models * mind.weights.rivals_nearby * (1 - ramp(beyond, 0.0, soon))
        if unit.side == side:
            claim.friends += present * share
        else:
            claim.rivals += present


@rule
def _weigh_claims(state: State, mind: Mind, unit: Unit) -> None:
    """CORE-10: the points a turn that the unit's models would swing at each objective."""
    objectives = sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)
    for claim in mind.claims[: len(objectives)]:
        claim.friends = claim.rivals = 0.0
    for other in all_units(state):
        known = has_footprint(other) if other.side == unit.side else is_revealed(other)
        if known and other.id != unit.id and not other.broken:
            _add_presence(state, mind, other, unit.side, 1.0 if other.ordered or other.engaged else 0.6)
    for number, claim in enumerate(mind.claims[: len(objectives)]):
        doubt, without = 0.7 + 0.25 * claim.rivals, claim.friends - claim.rivals
        with_it = without + headcount(state, unit)
        swing = with_it / (abs(with_it) + doubt) - without / (abs(without) + doubt)
        claim.worth = objective_worth(state, objectives[number]) * swing


@rule
def our_fire(state: State, mind: Mind, unit: Unit, enemy: Unit, distance: float) -> float:
    foe, band = mind.foes[enemy.slot], last_step(dealt_steps(state, mind.survey, unit, enemy), distance)
    if foe.our_fire[band] == UNKNOWN:
        points = fire_dealt(state, mind.survey, unit, enemy, distance)
        foe.our_fire[band] = harm_worth(state, mind, enemy, points) if points > 0 else 0.0
    return foe.our_fire[band]


@rule
def best_fire(state: State, mind: Mind, unit: Unit, enemy: Unit) -> float:
    """A volley from well within range."""
    return our_fire(state, mind, unit, enemy, 0.74 * mind.reach)


@rule
def mobile_fire(state: State, mind: Mind, unit: Unit, enemy: Unit) -> float:
    """The share of our fire that is left after a move."""
    foe = mind.foes[enemy.slot]
    if foe.mobile_fire == UNKNOWN:
        foe.mobile_fire = mobile_share(state, unit, enemy, min(gap(unit, enemy), mind.reach))
    return foe.mobile_fire


@rule
def our_charge(state: State, mind: Mind, unit: Unit, enemy: Unit) -> float:
    foe, inches = mind.foes[enemy.slot], mind.survey.charge_range
    if foe.our_charge == UNKNOWN:
        possible = inches > 0 and not enemy.broken
        foe.our_charge = max(0.0, charge_worth(state, mind, unit, enemy, 0.75 * inches)) if possible else 0.0
    return foe.our_charge


@rule
def their_charge(state: State, mind: Mind, unit: Unit, enemy: Unit) -> float:
    foe, inches = mind.foes[enemy.slot], mind.survey.rivals[enemy.slot].charge_range
    if foe.their_charge == UNKNOWN:
        near = gap(unit, enemy) < inches + mind.survey.pace
        foe.their_charge = max(0.0, charge_worth(state, mind, enemy, unit, 0.75 * inches)) if near else 0.0
    return foe.their_charge
