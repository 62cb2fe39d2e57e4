"""Laying out the table: the listed terrain, then the pieces drawn for this battle."""

from dreadfield.engine.deal.muster import drawn
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point, clear_record, copy_record
from dreadfield.engine.model.enums import NOBODY, Ground
from dreadfield.engine.model.state import Site, State
from dreadfield.engine.rules.core.dice import below, uniform
from dreadfield.engine.rules.core.geometry import outside_box, scaled

_TRIES = 60
_LANE = 1.5
"""The least room between drawn pieces."""
_SIDES = ((3.0, 6.0), (4.0, 5.0), (5.0, 8.0), (4.0, 7.0), (1.0, 1.0), (0.0, 0.0), (4.0, 6.0))
"""The least and most length of a side, for each kind of ground."""


@rule
def strayed(state: State, at: Point, spread: Point) -> Point:
    return at + complex(uniform(state.dice, -0.5, 0.5) * spread.real, uniform(state.dice, -0.5, 0.5) * spread.imag)


@rule
def _next_site(state: State, ground: int) -> Site:
    state.site_starts[ground + 1] += 1
    return state.sites[state.site_starts[ground + 1] - 1]


@rule
def _crowded(state: State, plan: Plan, ground: int, at: Point, half: Point) -> bool:
    """Objectives and crates may lie in cover, and mines anywhere but under a wall. CORE-11: nothing avoids mines."""
    for site in state.sites[: state.site_starts[ground + 1]]:
        room = 8.0 if site.ground == ground == Ground.OBJECTIVE else _LANE
        if (ground <= Ground.RUIN or site.ground <= Ground.BUILDING or site.ground == ground) and outside_box(
            at, site.at, site.half + half
        ) < room:
            return True
    for piece in plan.pieces[: plan.piece_count]:
        if piece.site.ground != Ground.MINEFIELD and outside_box(at, piece.site.at, piece.site.half + half) < _LANE:
            return True
    for recruit in plan.recruits[: plan.recruit_starts[2]]:
        if recruit.placed and outside_box(recruit.unit.at, at, half) < 4:
            return True
    middle = scaled(state.table, 0.5)
    keeps_centre_free = ground <= Ground.BUILDING or ground == Ground.OBJECTIVE
    return outside_box(middle, at, half) < (
        8.0 if ground == Ground.OBJECTIVE else 3.0 if keeps_centre_free else _LANE / 2
    )


@rule
def _draw_piece(state: State, plan: Plan, ground: int, side: int) -> bool:
    """Put a piece in one side's half, walls and mines ahead of its zone. False if there is no room."""
    table, (least, most) = state.table, _SIDES[ground]
    for _ in range(_TRIES):
        half = complex(uniform(state.dice, least, most) / 2, uniform(state.dice, least, most) / 2)
        back = (
            3.0 if Ground.WOOD <= ground <= Ground.RUIN else state.zone + (4.0 if ground == Ground.OBJECTIVE else 1.0)
        )
        front = table.imag / 2 - (half.imag + _LANE / 2 if ground <= Ground.RUIN else 0.0)
        edge = half.real + (6.0 if ground == Ground.OBJECTIVE else 2.0)
        at = complex(uniform(state.dice, edge, table.real - edge), uniform(state.dice, back + half.imag, front))
        at = table - at if side else at
        if back + half.imag <= front and not _crowded(state, plan, ground, at, half):
            _lay(state, ground, side, at, half, 2 * below(state.dice, 4))
            return True
    return False


@rule
def _lay(state: State, ground: int, side: int, at: Point, half: Point, door_side: int) -> None:
    site = _next_site(state, ground)
    clear_record(site)
    site.ground, site.owner, site.at, site.half = ground, side, at, half  # type: ignore[assignment]
    site.door_side, site.occupant = door_side, NOBODY
    site.prize = ground == Ground.CRATE and below(state.dice, 2) == 1
    site.known[side] = ground == Ground.MINEFIELD


@rule
def _draw_pieces(state: State, plan: Plan, ground: int) -> None:
    """Objectives always come in mirrored pairs, the odd one in the centre. Mines never do: that would betray them."""
    pieces = drawn(state, plan.scenery[ground])
    mirrored = ground == Ground.OBJECTIVE or (plan.mirrored_scenery and ground != Ground.MINEFIELD)
    if ground == Ground.OBJECTIVE:
        if pieces % 2:
            _lay(state, ground, 0, scaled(state.table, 0.5), 0j, 0)
        pieces //= 2
    for _ in range(pieces):
        if _draw_piece(state, plan, ground, 0) and mirrored:
            twin = state.sites[state.site_starts[ground + 1] - 1]
            _lay(state, ground, 1, state.table - twin.at, twin.half, (twin.door_side + 4) % 8)
    for _ in range(0 if mirrored else drawn(state, plan.scenery[ground])):
        _draw_piece(state, plan, ground, 1)


@rule
def lay_out(state: State, plan: Plan) -> None:
    for ground in range(Ground.MINEFIELD + 1):
        state.site_starts[ground + 1] = state.site_starts[ground]
        for piece in plan.pieces[: plan.piece_count]:
            if piece.site.ground == ground:
                site = _next_site(state, ground)
                copy_record(site, piece.site)
                site.at, site.prize = strayed(state, site.at, piece.spread), uniform(state.dice) < piece.prize
        _draw_pieces(state, plan, ground)
