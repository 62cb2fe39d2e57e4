"""A bot's weights, and its working memory for one decision."""

from typing import Annotated

from dreadfield.engine.analysis.destinations import Lines
from dreadfield.engine.analysis.place_table import Column, Places
from dreadfield.engine.analysis.places import BANDS, Survey
from dreadfield.engine.jit.records import Length, Named, Record, Tiny
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_OFFERS, MAX_UNITS

NEVER = -1e6


class Style(Named):
    RANDOM = 0
    HOLDER = 1
    RUSHER = 2
    TACTICIAN = 3


class Weights(Record):
    """What `tactician` cares about, against a point scored by shooting now."""

    lasting_loss: float = 0.17
    """What a casualty is worth beyond its points, for each turn that it will not fight."""
    threat: float = 0.28
    """The extra worth of harming an enemy on an objective."""
    rout: float = 0.7
    """The share of a unit's worth that is lost when it breaks."""
    cascade: float = 0.63
    charge: float = 1.51
    tie_down: float = 0.49
    """The worth of the enemy fire that a melee silences, and the cost of one's own."""
    future_fire: float = 0.29
    future_charge: float = 0.3
    exposure: float = 0.29
    unseen_exposure: float = 0.24
    being_charged: float = 0.4
    terror: float = 0.81
    objective: float = 1.25
    future_objective: float = 0.55
    rivals_nearby: float = 0.31
    crate: float = 0.4
    cover: float = 0.01
    escort: float = 0.26
    overwatch: float = 0.37
    hiding: float = 0.63
    flight: float = 1.0
    psi_risk: float = 1.19
    psi_drain: float = 0.06
    blessing: float = 0.2
    fog: float = 0.3
    front_armour: float = 0.85
    turret_on_target: float = 0.47


class Foe(Record):
    """What one enemy is worth to the unit to move. Each is UNKNOWN until `sizing.py` is asked for it."""

    our_fire: Annotated[list[float], Length(BANDS)]
    mobile_fire: float
    our_charge: float
    their_charge: float


class Claim(Record):
    """The other models at or near an objective, and what the unit's own would be worth there."""

    friends: float
    rivals: float
    worth: float


class Mind(Record):
    """All but its style, noise and weights is worked out anew for each decision, so it may go from game to game."""

    style: Style
    noise: float
    """The spread, in points, of the error in each judgement."""
    weights: Weights
    turns_left: int
    stakes: float
    routs: Annotated[list[float], Length(2 * MAX_UNITS)]
    routs_known: Annotated[list[Tiny], Length(2 * MAX_UNITS)]
    """Each unit's `rout_cost`, once it has been asked for."""
    supposing: bool
    """A charge is being supposed that may change those costs."""

    reach: float
    own_points: float
    own_worth: float
    contagion: float
    survey: Survey
    foes: Annotated[list[Foe], Length(MAX_UNITS)]
    claims: Annotated[list[Claim], Length(MAX_OBJECTIVES)]

    lines: Lines
    places: Places
    shot: Column
    """For each place, the best volley from there."""
    prospect: Column
    """The best attack that it leads to in later turns."""
    least_prospect: float
    fire: Column
    """The fire that it would take there, cover aside."""
    peril: Column
    """The cost of charges and Terror."""
    auras: Column
    felt: Column
    """What the traits that reach there would do, and a running total for one of them."""
    scoring: Column
    """Objectives and crates."""

    marks: Annotated[list[float], Length(MAX_OFFERS)]
    """What each offer is judged to be worth."""
