"""What the units and sites of one battle are called."""

from dataclasses import dataclass

from dreadfield.engine.model.enums import Ground, Side
from dreadfield.engine.model.state import State
from dreadfield.engine.scenario.loading import Scenario


@dataclass(frozen=True)
class Names:
    units: tuple[str, ...]
    profiles: tuple[str, ...]
    sites: tuple[str, ...]


def names_in(scenario: Scenario, state: State) -> Names:
    """CORE-11: minefields are not numbered, since a number would tell of the others."""
    entries = list(scenario.file.entries().values())
    fielded = [(unit, entries[unit.recruit]) for unit in state.units[: state.unit_starts[2]]]
    taken, units = {getattr(entry, "name", None) for _, entry in fielded}, []
    for unit, entry in fielded:
        if (name := getattr(entry, "name", None)) is None:
            name = plain = f"{Side(unit.side).label.title()} {entry.profile}{' squad' if unit.full_models > 1 else ''}"
            number = 1
            while name in taken:
                number += 1
                name = f"{plain} {number}"
            taken.add(name)
        units.append(name)
    sites = [
        ground.label if ground == Ground.MINEFIELD else f"{ground.label} {number + 1}"
        for ground in Ground
        for number in range(state.site_starts[ground + 1] - state.site_starts[ground])
    ]
    return Names(tuple(units), tuple(entry.profile for _, entry in fielded), tuple(sites))
