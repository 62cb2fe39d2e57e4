"""What the units, sites, traits and powers of one battle are called."""

from dataclasses import dataclass
from functools import lru_cache

from dreadfield.engine.model.access import field
from dreadfield.engine.model.enums import Ground, Side
from dreadfield.engine.model.state import State
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.text.house_rules import power_names, trait_names


@dataclass(frozen=True)
class Names:
    units: tuple[str, ...]
    profiles: tuple[str, ...]
    sites: tuple[str, ...]
    traits: tuple[str, ...]
    powers: tuple[str, ...]
    kinds: tuple[tuple[str, ...], ...]
    """For each unit, its kinds of model. The ordinary kind has no name."""
    weapons: tuple[str, ...]


def names_in(scenario: Scenario, state: State) -> Names:
    units = field(state, "units")[: field(state, "unit_starts")[2]]
    roster = zip(units["recruit"].tolist(), units["side"].tolist(), (units["full_models"] > 1).tolist(), strict=True)
    return _names(scenario, tuple(roster), tuple(field(state, "site_starts").tolist()))


@lru_cache(maxsize=1024)
def _names(scenario: Scenario, roster: tuple[tuple[int, int, bool], ...], site_starts: tuple[int, ...]) -> Names:
    """CORE-11: minefields are not numbered, since a number would tell of the others."""
    entries = [entry.table for entry in scenario.entries]
    fielded = [entries[recruit] for recruit, _, _ in roster]
    taken, units = {getattr(entry, "name", None) for entry in fielded}, []
    for entry, (_, side, is_squad) in zip(fielded, roster, strict=True):
        if (name := getattr(entry, "name", None)) is None:
            profile = scenario.file.bare(entry.profile)
            says_so = profile != entry.profile and profile.endswith("squad")  # A faction's `rifle-squad`.
            name = plain = f"{Side(side).label.title()} {profile}{' squad' if is_squad and not says_so else ''}"
            number = 1
            while name in taken:
                number += 1
                name = f"{plain} {number}"
            taken.add(name)
        units.append(name)
    sites = [
        ground.label if ground == Ground.MINEFIELD else f"{ground.label} {number + 1}"
        for ground in Ground
        for number in range(site_starts[ground + 1] - site_starts[ground])
    ]
    weapons = scenario.weapon_names
    return Names(
        tuple(units),
        tuple(scenario.file.bare(entry.profile) for entry in fielded),
        tuple(sites),
        trait_names(scenario),
        power_names(scenario),
        tuple(tuple(kind.name for kind in scenario.entries[recruit].kinds) for recruit, _, _ in roster),
        tuple(scenario.file.bare(weapons.get(number, "")) for number in range(max(weapons) + 1)),
    )
