"""What comes of a move, a charge or a volley."""

from collections.abc import Iterator

from dreadfield.engine import Action
from dreadfield.engine.analysis.odds import charge_round, fire_worth, worth
from dreadfield.engine.analysis.places import NO_SHOT, aim_after, crate_gap, gap_from
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Cover, Ground
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Unit
from dreadfield.engine.rules.combat.melee import break_chance
from dreadfield.engine.rules.combat.shooting import volley_reach
from dreadfield.engine.rules.combat.shots import can_target, cover_modifier
from dreadfield.engine.rules.core.action_points import action_points, charge_range
from dreadfield.engine.rules.core.terrain import cover_at, sees
from dreadfield.engine.rules.core.units import body_of, gap
from dreadfield.engine.rules.flow.victory import contests
from dreadfield.engine.rules.movement.charge import caught_chance
from dreadfield.engine.rules.psychology.fear import FEAR, TERROR, dread_chance, dread_of, in_terror_range
from dreadfield.engine.rules.psychology.frenzy import prey_of
from dreadfield.engine.rules.psychology.panic import near_fleeing_friends, panic_chance
from dreadfield.engine.text.explained import working_in
from dreadfield.engine.text.phrases import counted, in_points, listed, titled
from dreadfield.viewer.orders.decision import Consequence, Decision, Told, warn
from dreadfield.viewer.orders.odds import percent

_NOWHERE_MUCH = 0.3


def of_moving(d: Decision, action: Action, to: Point) -> Told:
    unit, tried = d.unit, d.stage.copy()
    tried.apply(action.index, log=False)
    inches = abs(to - unit.at)
    far = f'Moves {"up to " * (d.question == "steer")}{round(inches, 1):g}"'
    yield Consequence(far) if inches > _NOWHERE_MUCH else warn("It would get nowhere")
    if tried.state.fired[RuleId.SITE_4] > d.stage.state.fired[RuleId.SITE_4]:
        yield warn("It runs into a minefield")
    if d.question == "follow-up" and (met := tried.unit(d.name(unit)).fighting):
        yield Consequence(f"Comes into melee with {listed(met)}")
    if unit.hidden and d.question != "follow-up":
        yield warn("It comes out of hiding")
    if d.question == "order" and not action.verb.startswith("run"):
        yield from _shots_from(d, to, d.rules.move_cost, d.gun_ranges)
    yield from _of_place(d, to, cover_at(d.state, to), True)


def _shots_from(d: Decision, at: Point, spent: int, ranges: list[tuple[Unit, float]]) -> Told:
    """SHOOT-1: whom it could shoot at this turn, were the enemy to stay put."""
    unit, here, aim = d.unit, d.unit.at, aim_after(d.state, d.unit, spent)
    unit.at = at
    targets = [d.name(enemy) for enemy, reach in ranges if aim != NO_SHOT and can_target(d.state, unit, enemy, reach)]
    unit.at = here
    if targets:
        yield Consequence(f"Can shoot{f' with {aim:+} aim' if aim else ''} at {listed(targets, 'or')}")


def _of_place(d: Decision, at: Point, cover: Cover, arriving: bool) -> Told:
    state, unit = d.state, d.unit
    if cover != Cover.NONE:
        yield Consequence(f"In {Cover(cover).label} cover: {cover_modifier(state, cover)} to be hit")
    for name, site in zip(d.names.sites, state.sites, strict=False):
        if site.ground == Ground.OBJECTIVE and contests(state, unit, at, site.at):
            yield Consequence(f"Contests {name}")
        elif site.ground == Ground.OBJECTIVE and contests(state, unit, unit.at, site.at):
            yield warn(f"Leaves {name}")
        elif site.ground == Ground.CRATE and not (site.looted or unit.is_vehicle or crate_gap(state, unit, at, site)):
            yield Consequence(f"Near enough to open {name}")
    for enemy in d.terrors:
        if in_terror_range(state, unit, at, enemy):
            yield warn(
                f"Terror test next turn, for {d.name(enemy)}: {percent(dread_chance(state, unit, enemy))} to pass"
            )
            break
    if near_fleeing_friends(state, unit, at) and (fails := panic_chance(state, unit)):
        yield warn(f"Panic test next turn, if the friends nearby still flee: {percent(1 - fails)} to pass")
    gaps = [(enemy, reach, gap_from(unit, at, enemy)) for enemy, reach in d.charge_ranges]
    if chargers := [d.name(enemy) for enemy, reach, inches in gaps if inches <= reach]:
        yield warn(f"Within charge range of {listed(chargers)}")
    watchers = [d.name(enemy) for enemy, _, inches in gaps if enemy.overwatch and inches <= d.rules.overwatch_range]
    if watchers and arriving:
        yield warn(f"Within the overwatch of {listed(watchers)}")


def of_holding(d: Decision, action: Action) -> Told:
    ranges = [(enemy, volley_reach(d.state, d.unit, False, enemy.id)) for enemy in d.enemies]
    yield from _shots_from(d, d.unit.at, 0, ranges)
    yield from _of_place(d, d.unit.at, d.unit.cover, False)


def _first_round(d: Decision, charger: Unit, target: Unit) -> Told:
    """MELEE-3: the estimate that the bots go by."""
    dealt, lost, margin = charge_round(d.state, charger, target)
    ours, theirs = charger, target
    if charger.side != d.unit.side:
        dealt, lost, margin, ours, theirs = lost, dealt, -margin, target, charger
    yield Consequence(f"First round, roughly: destroys {in_points(round(dealt))}, loses {round(lost)}")
    if by := round(abs(margin)):
        chance = break_chance(d.state, theirs if margin > 0 else ours, by)
        breaks = f"is then {percent(chance)} to break" if chance else "will not break"
        if margin > 0:
            yield Consequence(f"Likely to win by about {by}; the enemy {breaks}")
        else:
            yield warn(f"Likely to lose by about {by}; it {breaks}")


def of_charging(d: Decision, action: Action) -> Told:
    yield from _of_charge(d, d.unit, d.named(action.target))


def _of_charge(d: Decision, unit: Unit, target: Unit) -> Told:
    dread = dread_of(d.state, unit, target)
    if dread == TERROR:
        yield warn("If it fails its Terror test, it breaks and flees")
    elif dread == FEAR:
        yield warn("If it fails its Fear test, it stays put and loses its order")
    if target.broken:
        caught = caught_chance(d.state, target, charge_range(d.state, unit) - gap(unit, target))
        yield Consequence(f"The enemy flees again: about {percent(caught)} to run it down")
        return
    if target.overwatch:
        yield warn(f"{d.name(target)} is on overwatch, and may fire first")
    yield from _first_round(d, unit, target)


def of_rage(d: Decision, action: Action) -> Told:
    """FRENZY-1 and CHAR-4: the charge that it must make, alone or with its squad."""
    if (prey := prey_of(d.state, d.unit)) != NOBODY:
        yield Consequence(f"Charges {d.names.units[prey]}")
        charger = body_of(d.state, d.unit) if action.verb == "send-along" else d.unit
        yield from _of_charge(d, charger, d.state.units[prey])


def of_standing(d: Decision, action: Action) -> Told:
    yield from _first_round(d, d.other, d.unit)


def of_fleeing(d: Decision, action: Action) -> Told:
    caught = caught_chance(d.state, d.unit, charge_range(d.state, d.other) - gap(d.unit, d.other))
    stake = f", which scores {in_points(worth(d.state, d.unit))} for {d.foe}" if d.state.mission.kill_points else ""
    yield (
        warn(f"About {percent(caught)} to be caught{stake}") if caught else Consequence("Over open ground it gets away")
    )


def of_volley(d: Decision, action: Action) -> Told:
    for event in d.tried(action)[1]:
        if event.kind in ("shoots", "sprays") and d.named(event.unit).side == d.unit.side:
            yield Consequence(f"{titled(event.about[0])}: {working_in(event) or 'needs no roll to hit'}")
    target = d.other if action.target is None else d.named(action.target)
    if action.verb != "pick-enemy":
        aim = aim_after(d.state, d.unit, 0) if d.question == "shoot" else 0
        points = fire_worth(d.state, d.unit, target, gap(d.unit, target), aim)
        yield expected_harm(points)
    if d.unit.hidden:
        yield warn("It comes out of hiding")


def expected_harm(points: float) -> Consequence:
    if round(points) == 0:
        return warn("It is unlikely to do any harm")
    return Consequence(f"On average it does about {in_points(round(points))} of harm")


def of_opening(d: Decision, action: Action) -> Told:
    site, prize = d.site(action.target), in_points(d.rules.prize_worth)
    if site.ground == Ground.BUILDING:
        yield Consequence("Inside, a unit is hidden and in hard cover")
    elif not site.known[d.unit.side]:
        yield Consequence(f"It holds a prize worth {prize}, or nothing. No shooting this turn")
    else:
        yield Consequence(f"It holds a prize worth {prize}") if site.prize else warn("It is known to be empty")


def situation(d: Decision) -> Iterator[str]:
    yield f"It has {counted(action_points(d.state, d.unit), 'action point')}. A move costs {d.rules.move_cost}."


def missing(d: Decision, offered: set[str]) -> Iterator[tuple[str, str]]:
    """Labels, each with the reason."""
    rules, points = d.rules, action_points(d.state, d.unit)
    reach = f'{round(charge_range(d.state, d.unit), 1):g}"'
    in_sight = any(sees(d.state, d.unit, enemy) for enemy in d.enemies)
    orders = [
        (
            "charge",
            "Charge",
            0,
            f"No enemy in sight is within its {reach} by a clear path" if in_sight else "No enemy is in sight",
        ),
        ("move", "Move", rules.move_cost, "It cannot leave the spot"),
        ("run", "Run", rules.run_cost, "It cannot leave the spot"),
        ("overwatch", "Go on overwatch", rules.overwatch_cost, "It has no gun that it can fire"),
        (
            "hide",
            "Hide",
            rules.hide_cost,
            "It is hidden already"
            if d.unit.hidden
            else f'It needs cover, and no enemy within {rules.hide_distance:g}"',
        ),
    ]
    for verb, label, cost, otherwise in orders:
        if verb not in offered:
            yield label, f"It needs {cost} action points, and has {points}" if points < cost else otherwise
