"""The rows of directions and sites."""

from dreadfield.engine.analysis.places import crate_gap, nearest_objective_gap, objective_gap
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point, clip_record
from dreadfield.engine.model.enums import NOBODY, Door, Ground
from dreadfield.engine.model.state import Site, State, Unit
from dreadfield.engine.model.verbs import COMPASS
from dreadfield.engine.rules.core.geometry import distance_to_box, dot, length, scaled
from dreadfield.engine.rules.core.terrain import cover_at, into_walls
from dreadfield.engine.rules.core.units import headcount
from dreadfield.engine.rules.flow.victory import objective_worth
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.places import PlaceRow, SiteDetails, StepRow
from dreadfield.envs.observation.units import FOOT, across, deep
from dreadfield.envs.versions import GROUNDS, places_in

_KINDS = places_in(GROUNDS, Ground)


@rule
def describe_site(state: State, row: PlaceRow, site: Site, side: int, view: float) -> None:
    """All but who is at an objective."""
    row.present = 1
    if _KINDS[site.ground] >= 0:
        row.kind[_KINDS[site.ground]] = 1
    row.x, row.y = view * across(state, site.at), view * deep(state, site.at)
    row.extent = 2 * max(site.half.real, site.half.imag) * FOOT
    if site.ground == Ground.CRATE and site.known[side]:
        row.prize, row.shut = site.prize, not site.prize
    elif site.ground == Ground.BUILDING:
        row.shut, occupant = site.door == Door.SEALED, state.units[max(0, site.occupant)]
        if site.occupant != NOBODY and occupant.side == side:
            row.friends = headcount(state, occupant) * 0.1
        elif site.occupant != NOBODY and not occupant.hidden:
            row.enemies = headcount(state, occupant) * 0.1


@rule
def describe_site_details(state: State, row: SiteDetails, site: Site, side: int, view: float) -> None:
    row.width, row.depth = 2 * site.half.real * FOOT, 2 * site.half.imag * FOOT
    if site.ground == Ground.OBJECTIVE:
        row.worth = objective_worth(state, site) * 0.01
    elif site.ground == Ground.BUILDING and site.door != Door.DESTROYED:
        row.door_x, row.door_y = view * COMPASS[site.door_side].real, view * COMPASS[site.door_side].imag
    row.own = site.ground == Ground.MINEFIELD and site.owner == side
    clip_record(row, BOUND)


@rule
def relate_site(
    state: State, row: PlaceRow, actor: Unit, site: Site, view: float, move: float, run: float
) -> tuple[Point, float]:
    """The actor can move and run so many inches. Returns the heading and the distance to the centre of the site."""
    distance = length(site.at - actor.at)
    heading = scaled(site.at - actor.at, 1 / max(distance, 0.1))
    if site.ground == Ground.OBJECTIVE:
        gap = objective_gap(state, actor, actor.at, site)
        if gap == 0 and not (actor.hidden or actor.broken):
            row.friends = max(0.0, row.friends - headcount(state, actor) * 0.1)
    elif site.ground == Ground.CRATE:
        gap = crate_gap(state, actor, actor.at, site)
    else:
        gap = distance_to_box(actor.at, site.at, site.half)
    row.toward_x, row.toward_y, row.gap = view * heading.real, view * heading.imag, gap * FOOT
    row.reached = ((gap <= 1e-6) + (gap <= move) + (gap <= run)) * (1 / 3)
    return heading, distance


@rule
def describe_step(
    state: State, row: StepRow, actor: Unit, heading: Point, distance: float, move: float, foe: Point, beyond: float
) -> None:
    """One Move toward a spot so far off. `foe` is the way to the nearest enemy, `beyond` the gap to an objective."""
    inches, in_moves = min(distance, move), 1 / max(0.5, move)
    at = actor.at + scaled(heading, inches)
    then = nearest_objective_gap(state, at, actor.radius)
    row.step_cover, row.step_blocked = cover_at(state, at) * 0.5, into_walls(state, at, actor.radius) > 0
    row.step_objective, row.step_scores = (beyond - then) * in_moves, then == 0
    row.step_enemy, row.step_ahead = dot(heading, foe) * inches * in_moves, dot(heading, actor.facing)
    clip_record(row, BOUND)
