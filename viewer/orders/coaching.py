"""All that the play page says about a decision, so that the player knows before choosing."""

from collections.abc import Callable, Iterator

from dreadfield.engine import Action, Battle
from dreadfield.viewer.board import Json
from dreadfield.viewer.orders import crew, orders_for, psionics, troops
from dreadfield.viewer.orders.decision import Consequence, Decision

_CONSEQUENCES: dict[str, Callable[[Decision, Action], Iterator[Consequence]]] = {
    "order.hold": troops.of_holding,
    "order.charge": troops.of_charging,
    "order.use": troops.of_opening,
    "restrain.hold": troops.of_rage,
    "send-along": troops.of_rage,
    "react.hold": troops.of_standing,
    "react.flee": troops.of_fleeing,
    **dict.fromkeys(("react.fire", "overwatch.fire", "shoot.shoot", "shoot.pick-enemy"), troops.of_volley),
    "cast.cast": psionics.of_casting,
    "aim-spell": psionics.of_aiming,
    "pick-crewman": psionics.of_picking_crew,
    "reroll.hold": psionics.of_accepting,
    "reroll.reroll": psionics.of_rerolling,
    "block.hold": psionics.of_not_blocking,
    "block.block": psionics.of_blocking,
    "time-stun": psionics.of_stun,
    "crew": crew.of_action,
    "lay-gun": crew.of_firing,
    "traverse": crew.of_traversing,
}
"""By "question.verb", or by question. The note on any other answer says all that there is to say."""
_SITUATIONS = {
    "order": troops.situation,
    **dict.fromkeys(("cast", "aim-spell", "pick-crewman", "reroll", "block"), psionics.situation),
    **dict.fromkeys(("steer", "lay-gun", "traverse"), crew.situation),
}
_MISSING = {"order": troops.missing, "cast": psionics.missing, "crew": crew.missing}


def coaching_for(battle: Battle) -> Json:
    """The `orders` with their `consequences`, the `situation`, the orders that are `missing`, and the `crewman`."""
    decision, question, actions = Decision(battle), battle.question or "", battle.legal_actions()
    orders = orders_for(battle)
    for order, action in zip(orders, actions, strict=True):
        order["consequences"] = [each._asdict() for each in _consequences(decision, action, order["to"])]
    offered = {action.ability or action.verb for action in actions}
    missing = _MISSING[question](decision, offered) if question in _MISSING else ()
    crewman = crew.acting(decision)
    return {
        "orders": orders,
        "situation": list(_SITUATIONS[question](decision)) if question in _SITUATIONS else [],
        "missing": [{"label": label, "why": why} for label, why in missing],
        "crewman": None if crewman is None else crewman.label,
    }


def _consequences(decision: Decision, action: Action, to: list[float] | None) -> Iterator[Consequence]:
    if to:
        return troops.of_moving(decision, action, complex(*to))
    tell = _CONSEQUENCES.get(f"{decision.question}.{action.verb}") or _CONSEQUENCES.get(decision.question or "")
    return tell(decision, action) if tell else iter(())
