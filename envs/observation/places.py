"""The rows of directions and sites."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Door, Ground
from dreadfield.engine.model.state import Site, State, Unit
from dreadfield.engine.rules.core.geometry import distance_to_box, dot, length, outside_box, scaled
from dreadfield.engine.rules.core.terrain import off_table, sites_of
from dreadfield.engine.rules.core.units import headcount
from dreadfield.engine.rules.flow.victory import models_near
from dreadfield.envs.observation.columns import PlaceRow
from dreadfield.envs.observation.units import FOOT, across, deep, objective_gap


@rule
def describe_site(state: State, row: PlaceRow, site: Site, side: int, view: float) -> None:
    row.present, row.kind[site.ground] = 1, 1
    row.x, row.y = across(state, site.at, view), deep(state, site.at, view)
    row.extent = 2 * max(site.half.real, site.half.imag) * FOOT
    if site.ground == Ground.OBJECTIVE:
        row.friends, row.enemies = models_near(state, side, site.at) * 0.1, models_near(state, 1 - side, site.at) * 0.1
    elif site.ground == Ground.CRATE and site.known[side]:
        row.prize, row.shut = site.prize, not site.prize
    elif site.ground == Ground.BUILDING:
        row.shut, occupant = site.door == Door.SEALED, state.units[max(0, site.occupant)]
        if site.occupant != NOBODY and occupant.side == side:
            row.friends = headcount(state, occupant) * 0.1
        elif site.occupant != NOBODY and not occupant.hidden:
            row.enemies = headcount(state, occupant) * 0.1


@rule
def relate_site(state: State, row: PlaceRow, actor: Unit, site: Site, view: float) -> tuple[Point, float]:
    """Where a site lies from the actor. Returns the heading and the distance to its centre."""
    distance = length(site.at - actor.at)
    heading = scaled(site.at - actor.at, 1 / max(distance, 0.1))
    if site.ground == Ground.OBJECTIVE:
        gap = distance - actor.radius - state.rules.objective_range
        if gap <= 1e-6 and not (actor.hidden or actor.broken):
            row.friends = max(0.0, row.friends - headcount(state, actor) * 0.1)
    else:
        gap = distance_to_box(actor.at, site.at, site.half)
        gap -= actor.radius + state.rules.crate_range if site.ground == Ground.CRATE else 0.0
    row.toward_x, row.toward_y, row.gap = view * heading.real, view * heading.imag, max(0.0, gap) * FOOT
    row.reached = ((gap <= 1e-6) + (gap <= actor.move) + (gap <= actor.move * state.rules.run_moves)) * (1 / 3)
    return heading, distance


@rule
def describe_step(
    state: State, row: PlaceRow, actor: Unit, heading: Point, inches: float, foe: Point, beyond: float
) -> None:
    """`foe` is the way to the nearest enemy, and `beyond` the actor's gap to the nearest objective."""
    at = actor.at + scaled(heading, inches)
    cover, blocked = 0.0, off_table(state, at, actor.radius) > 0
    for site in sites_of(state, Ground.ROCK, Ground.RUIN):
        clear = outside_box(at, site.at, site.half)
        blocked |= (site.ground <= Ground.BUILDING) & (clear < actor.radius)
        cover = max(cover, (clear <= 0) * (0.5 if site.ground == Ground.WOOD else 1.0))
    then, pace = objective_gap(state, at, actor.radius), 1 / max(0.5, actor.move)
    row.step_cover, row.step_blocked, row.step_objective, row.step_scores = (
        cover,
        blocked,
        (beyond - then) * pace,
        then == 0,
    )
    row.step_enemy, row.step_ahead = dot(heading, foe) * inches * pace, dot(heading, actor.facing)
