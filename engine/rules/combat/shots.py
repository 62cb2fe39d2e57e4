"""SHOOT-2: rolling to hit and landing the hits, for troops and vehicles alike."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Cover, Rate, Stat, Step, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Kind, State, Unit, Weapon
from dreadfield.engine.rules.combat.blasts import blast, land_hit, land_hit_on_vehicle, reel, spray
from dreadfield.engine.rules.combat.damage import next_victim, roll_damage
from dreadfield.engine.rules.core.chances import d100_chance
from dreadfield.engine.rules.core.dice import degrees, pick_up_dice, roll
from dreadfield.engine.rules.core.geometry import HAIR
from dreadfield.engine.rules.core.kinds import unit_of, weakest_model
from dreadfield.engine.rules.core.log import count, log_event, log_test
from dreadfield.engine.rules.core.modifiers import bonus, may_reroll, spend_reroll
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terms import log_noted
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import body_of, enemies_of, gap, has, is_revealed, within
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.vehicles.damage import exposed_crewman, hurt_crewman

OUT_OF_RANGE, LONG_RANGE, SHORT_RANGE = range(3)
_WORST_MISSES = 84
"""HOUSE-1: from here up a d100 is as bad as a 1 on a D6."""


@rule
def weapon_range(state: State, wielder: Kind, weapon: Weapon, foe: int = NOBODY) -> float:
    """Below 0 if it cannot be fired. SHOOT-3: a Move-or-fire weapon cannot, in a turn in which its bearer has moved."""
    if weapon.reach <= 0 or (weapon.move_or_fire and has_moved(state, unit_of(state, wielder))):
        return -1.0
    return weapon.reach + bonus(state, wielder, Stat.RANGE, foe)


@rule
def range_band(reach: float, distance: float) -> int:
    """SHOOT-2: a gun's short range is half of its range."""
    return int(distance <= reach + HAIR) + int(2 * distance <= reach + HAIR)


@rule
def at_short_range(state: State, wielder: Kind, weapon: Weapon, distance: float, foe: int = NOBODY) -> bool:
    return range_band(weapon_range(state, wielder, weapon, foe), distance) == SHORT_RANGE


@rule
def has_moved(state: State, member: Unit) -> bool:
    return member.moved or body_of(state, member).moved


@rule
def rate_of_fire(weapon: Weapon, rate: Rate) -> int:
    """How many rounds a weapon fires at a rate; 0 if it has no such rate."""
    if rate == Rate.SINGLE:
        return 1 if weapon.single else 0
    return weapon.semi_auto if rate == Rate.SEMI_AUTO else weapon.full_auto


@rule
def fastest_rate(weapon: Weapon) -> Rate:
    return Rate.FULL_AUTO if weapon.full_auto else Rate.SEMI_AUTO if weapon.semi_auto else Rate.SINGLE


@rule
def can_target(state: State, shooter: Unit, enemy: Unit, reach: float) -> bool:
    """SHOOT-1: an enemy in sight and range that is not in melee, nor a character screened by its friends."""
    in_view = is_revealed(enemy) and not enemy.engaged and reach >= 0 and within(shooter, enemy, reach)
    return in_view and sees(state, shooter, enemy) and not screened_character(state, shooter, enemy)


@rule
def screened_character(state: State, shooter: Unit, enemy: Unit) -> bool:
    """SHOOT-1: a lone character with a friendly squad within 4" is a target only as the nearest enemy."""
    if not has(enemy, Trait.CHARACTER) or has(enemy, Trait.MONSTER):
        return False
    escorted, nearest, distance = False, True, gap(shooter, enemy)
    for other in enemies_of(state, shooter):
        if is_revealed(other) and other.id != enemy.id:
            escorted |= other.full_models > 1 and within(other, enemy, state.rules.character_screen_range)
            nearest &= gap(shooter, other) >= distance
    return escorted and not nearest


@rule
def cover_modifier(state: State, cover: int) -> int:
    return state.rules.hard_cover if cover == Cover.HARD else state.rules.soft_cover if cover == Cover.SOFT else 0


@rule
def shot_modifier(state: State, rate: Rate, short_range: bool, target: Unit, at_crew: bool) -> int:
    """SHOOT-2: range, cover, size and rate of fire. TANK-3: a man at a hatch is in hard cover."""
    rules = state.rules
    modifier = (
        rules.single_shot_bonus
        if rate == Rate.SINGLE
        else rules.semi_auto_bonus
        if rate == Rate.SEMI_AUTO
        else rules.full_auto_bonus
    )
    modifier += (rules.short_range_bonus if short_range else 0) + (target.vehicle.evasion if target.is_vehicle else 0)
    if at_crew:
        return modifier + rules.hard_cover
    return modifier + cover_modifier(state, target.cover) + target.bulk


@rule
def hits_scored(weapon: Weapon, rate: Rate, result: int, rounds: int) -> int:
    """SHOOT-2: semi-auto hits again for each two further degrees, full auto for each. SHOOT-3: Storm doubles."""
    if result <= 0:
        return 0
    hits = 1 if rate == Rate.SINGLE else 1 + (result - 1) // 2 if rate == Rate.SEMI_AUTO else result
    return min(min(hits, rate_of_fire(weapon, rate)) * (2 if weapon.storm else 1), rounds)


@rule
def _jam_roll(state: State, weapon: Weapon, rate: Rate) -> int:
    """SHOOT-2: vehicle weapons jam on 96+, or 94+ in bursts. SHOOT-3: Reliable ones only on 100."""
    if weapon.reliable:
        return 100
    return state.rules.jam_roll if rate == Rate.SINGLE else state.rules.burst_jam_roll


@rule
def jams(state: State, weapon: Weapon, rate: Rate, rolled: int) -> bool:
    return rolled >= _jam_roll(state, weapon, rate)


@rule
def hit_chance(
    state: State, wielder: Kind, weapon: Weapon, rate: Rate, needed: int, hits: int = 1, foe: int = NOBODY
) -> float:
    """SHOOT-2: that one shot's roll scores at least so many hits, before Storm, with any re-roll and no jam."""
    highest = needed - (hits - 1) * (20 if rate == Rate.SEMI_AUTO else 10)
    highest = min(99, max(1 if hits == 1 else 0, highest))
    if unit_of(state, wielder).is_vehicle:
        highest = max(0, min(highest, _jam_roll(state, weapon, rate) - 1))
    rolls = 1.0
    if may_reroll(state, wielder, Stat.BALLISTIC_SKILL, foe):
        rolls = 2 - d100_chance(needed)
    elif may_reroll(state, wielder, Stat.HIT_ONES, foe):
        rolls = 2 - d100_chance(max(needed, _WORST_MISSES - 1))
    return highest / 100 * rolls


@rule
def mean_hits(state: State, wielder: Kind, weapon: Weapon, rate: Rate, needed: int, foe: int = NOBODY) -> float:
    """The mean of `hits_scored` for one shot, given rounds enough."""
    mean = 0.0
    for hits in range(1, rate_of_fire(weapon, rate) + 1):
        chance = hit_chance(state, wielder, weapon, rate, needed, hits, foe)
        if chance == 0:
            break
        mean += chance
    return 2 * mean if weapon.storm else mean


@rule
def open_fire(state: State, shooter: Unit, target: Unit, step: Step, value: int) -> None:
    """Declare an attack. DRIVE-4: a driver who knew of the shooter may jink before it is rolled."""
    push(state, step, shooter.id, target.id, value)
    if target.is_vehicle and not shooter.hidden:
        push(state, Step.JINK, target.id, shooter.id)
    reveal(state, shooter)


@rule
def _shoots_again(state: State, wielder: Kind, target: Unit, missed_with: int) -> bool:
    if missed_with >= _WORST_MISSES and spend_reroll(state, wielder, Stat.HIT_ONES, target.id):
        return True
    return spend_reroll(state, wielder, Stat.BALLISTIC_SKILL, target.id)


@rule
def roll_to_hit(state: State, wielder: Kind, target: Unit, shots: int, chance: int) -> None:
    """SHOOT-2: a d100 for each shot, left in `attack.rolls`. A house rule may re-roll the misses."""
    hits = 0
    pick_up_dice(state)
    for shot in range(shots):
        rolled = roll(state, 100)
        if state.house_stats and degrees(rolled, chance) < 0 and _shoots_again(state, wielder, target, rolled):
            rolled = roll(state, 100)
        state.attack.rolls[shot] = rolled
        hits += degrees(rolled, chance) > 0
    count(state, RuleId.CORE_8)
    log_test(state, RuleId.SHOOT_2, EventKind.SHOOTS, wielder.id, target.id, chance, hits > 0)


@rule
def land_shots(state: State, wielder: Kind, weapon: Weapon, target: Unit, shots: int, chance: int, rounds: int) -> None:
    """Resolve the rolls in `attack.rolls`, or a Spray that needs none."""
    attack, landed, wounds = state.attack, 0, 0
    for shot in range(shots):
        if weapon.spray:
            spray(state, wielder, weapon, target)
            continue
        hits = hits_scored(weapon, attack.rate, degrees(attack.rolls[shot], chance), rounds)
        if weapon.blast > 0:
            for _ in range(max(1, hits)):
                blast(state, wielder, weapon, target, hits > 0)
            continue
        for hit in range(hits):
            if not target.is_vehicle:
                victim = next_victim(state, target)
                if victim.models:
                    landed += 1
                    wounds += land_hit(state, wielder, weapon, victim, weakest_model(victim))
            elif not attack.at_crew or target.vehicle.dodges:
                land_hit_on_vehicle(state, wielder, weapon, target, 0 if hit else attack.rolls[shot])
            elif exposed_crewman(target) != NOBODY:
                count(state, RuleId.TANK_3)
                hurt_crewman(
                    state,
                    target,
                    exposed_crewman(target),
                    roll_damage(state, wielder, weapon, target),
                    weapon.penetration,
                )
    if landed:
        log_event(state, RuleId.CORE_9, EventKind.DAMAGE, target.id, NOBODY, wounds)
        log_noted(state)
        reel(state, target, wielder, weapon)
