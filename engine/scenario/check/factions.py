"""Whether armies can be drawn from a scenario's factions, as far as sums can tell."""

from dreadfield.engine.deal.army_lists import LEAST_SHARE
from dreadfield.engine.inputs.errors import InputError, require
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario.resolve import Resolved
from dreadfield.engine.scenario.resolve.army_lists import ArmyList, army_lists


def check_factions(resolved: Resolved) -> None:
    armies = resolved.file.armies
    if not (armies and armies.factions):
        return
    for key in ("pool", "vehicle_chance", "psychic_chance"):
        given = armies.pool if key == "pool" else key in armies.model_fields_set
        require(not given, f"armies.{key}", "a faction's own limits say what is drawn; remove the key")
    if armies.mirrored:
        cause = "mirrored armies draw the same units; name red's faction alone, or remove mirrored"
        require(armies.red and armies.blue in ([], armies.red), "armies.blue", cause)
    for side in Side:
        drawn = getattr(armies, side.label) or armies.mirrored
        cure = f'add {side.label} = "FACTION.toml" here, or a [[{side.label}]] table'
        require(drawn or resolved.listed(side), "armies", f"{side.label} has no units; {cure}")
    for army in army_lists(resolved):
        _check_limits(army, resolved.file.factions[army.faction], armies.points)


def _check_limits(army: ArmyList, title: str, points: int) -> None:
    side, (fewest, most) = army.side.label, army.units
    require(army.lines, f"armies.{side}", f"{title} has no profile that an army may take; add one")
    needed = [line for line in army.lines if line.least]
    if psychics := [line for line in needed for _ in range(line.least) if line.psychic][army.psychics :]:
        cause = f"a side has at most one psychic, and {side} would need more; lower the least to 0 (PSI-1)"
        raise InputError(cause, f"profiles.{psychics[0].key}.in_army")
    if (units := sum(line.least for line in needed)) > most:
        cause = f"every army of {title} needs {units} units, and {side} has room for {most}; lower some least"
        raise InputError(cause, f"profiles.{max(needed, key=lambda line: line.least).key}.in_army")
    if army.least_points > points:
        dearest = max(needed, key=lambda line: line.least * line.cheapest)
        cause = f"the units that every army of {title} needs cost {army.least_points:g}, and it has {points} points"
        raise InputError(f"{cause}; lower a least, or raise armies.points", f"profiles.{dearest.key}.in_army")
    prices = sorted((line.dearest for line in army.lines for _ in range(line.most)), reverse=True)[:most]
    if (units := army.most_units(points)) < fewest:
        key = "units" if fewest > 1 else "points"
        cause = f"{points} points buy at most {units} units of {title}, within its limits, and {side} needs {fewest}"
        raise InputError(f"{cause}; raise the points or an in_army, or lower armies.units", f"armies.{key}")
    cause = (
        f"the dearest army of {title} costs {sum(prices):g}, and an army costs {LEAST_SHARE:.0%} of {points} or more"
    )
    cure = "lower the points, or " + ("raise an in_army" if len(prices) < most else "allow larger or dearer units")
    require(sum(prices) >= LEAST_SHARE * points, "armies.points", f"{cause}; {cure}")
