"""Points, circles and upright rectangles."""

import math

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point

MISS = 2.0
"""Where a segment meets a shape is a share of its length, from 0 to 1; this is for one that never does."""
HAIR = 1e-6
EIGHTH_TURN = 0.5**0.5 - 1e-9


@rule
def dot(a: Point, b: Point) -> float:
    return a.real * b.real + a.imag * b.imag


@rule
def cross(a: Point, b: Point) -> float:
    """Positive when b points to the left of a."""
    return a.real * b.imag - a.imag * b.real


@rule
def length(vector: Point) -> float:
    return math.sqrt(dot(vector, vector))


@rule
def scaled(vector: Point, factor: float) -> Point:
    return complex(vector.real * factor, vector.imag * factor)


@rule
def bearing(start: Point, end: Point) -> Point:
    """The direction from one point to another."""
    distance = length(end - start)
    return scaled(end - start, 1.0 / distance) if distance > HAIR else 1j


@rule
def turned_toward(heading: Point, wanted: Point) -> Point:
    """The heading after a turn of up to 90°."""
    if dot(heading, wanted) >= 0:
        return wanted
    return heading * (1j if cross(heading, wanted) >= 0 else -1j)


@rule
def outside_box(point: Point, centre: Point, half: Point) -> float:
    """How far a rectangle would have to grow to hold the point; negative inside it."""
    return max(abs(point.real - centre.real) - half.real, abs(point.imag - centre.imag) - half.imag)


@rule
def distance_to_box(point: Point, centre: Point, half: Point) -> float:
    across = max(0.0, abs(point.real - centre.real) - half.real)
    return length(complex(across, max(0.0, abs(point.imag - centre.imag) - half.imag)))


@rule
def crosses_box(start: Point, end: Point, centre: Point, half: Point) -> bool:
    """By separating axes, with neither branches nor division: sight lines ask this more than anything else."""
    reach = scaled(end - start, 0.5)
    middle = start + reach - centre
    return (
        (abs(middle.real) < half.real + abs(reach.real))
        & (abs(middle.imag) < half.imag + abs(reach.imag))
        & (abs(cross(reach, middle)) <= half.real * abs(reach.imag) + half.imag * abs(reach.real))
    )


@rule
def enters_box(start: Point, end: Point, centre: Point, half: Point) -> float:
    if not crosses_box(start, end, centre, half):
        return MISS
    share, run, offset = 0.0, end - start, start - centre
    if abs(offset.real) > half.real:
        share = (abs(offset.real) - half.real) / abs(run.real)
    if abs(offset.imag) > half.imag:
        share = max(share, (abs(offset.imag) - half.imag) / abs(run.imag))
    return share


@rule
def _approach(start: Point, end: Point, centre: Point, radius: float) -> tuple[float, float, float]:
    """The terms of the quadratic whose roots are where the line meets the circle."""
    run, offset = end - start, centre - start
    along, square = dot(run, offset), dot(run, run)
    return along, square, along * along - square * (dot(offset, offset) - radius * radius)


@rule
def may_enter_circle(start: Point, end: Point, centre: Point, radius: float) -> bool:
    """A test without branches, which is false only where `enters_circle` would miss."""
    along, square, room = _approach(start, end, centre, radius)
    return (room > 0) & (along > HAIR) & (along < square + (radius + 0.01) * math.sqrt(square))


@rule
def enters_circle(start: Point, end: Point, centre: Point, radius: float) -> float:
    """A segment that starts inside meets the circle at once, unless it leads away from the centre."""
    along, square, room = _approach(start, end, centre, radius)
    if (room <= 0) | (along <= HAIR):
        return MISS
    share = (along - math.sqrt(room)) / square
    return max(0.0, share) if share < 1 else MISS
