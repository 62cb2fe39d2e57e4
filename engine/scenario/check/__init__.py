"""The third stage: refusing what the rules forbid, beyond the limits on single keys."""

from dreadfield.engine.scenario.check.armies import check_armies
from dreadfield.engine.scenario.check.battlefield import check_battlefield
from dreadfield.engine.scenario.check.factions import check_factions
from dreadfield.engine.scenario.check.house_rules import check_house_rules
from dreadfield.engine.scenario.check.profiles import check_profiles, check_weapons
from dreadfield.engine.scenario.resolve import Resolved


def check(resolved: Resolved) -> None:
    check_battlefield(resolved.file)
    check_definitions(resolved)
    check_armies(resolved)
    check_factions(resolved)


def check_definitions(resolved: Resolved) -> None:
    check_house_rules(resolved)
    check_weapons(resolved.file)
    check_profiles(resolved)
