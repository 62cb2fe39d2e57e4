"""What each version of the environment promises: its names, in their order.

The lists are written out here and matched to the engine's enumerations by name, so that a new verb, trait or step in
the engine moves nothing in a released version. A version never changes once released; what it lacks needs a new one.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dreadfield.engine.inputs.errors import InputError, quoted, suggest
from dreadfield.engine.jit.records import Named
from dreadfield.engine.model.verbs import OBJECT_OF, Object, Verb
from dreadfield.engine.scenario.loading import Scenario, Worlds

QUESTIONS = (
    *("initiative", "restrain", "send-along", "order", "react", "overwatch", "shoot", "follow-up", "cast", "aim-spell"),
    *("pick-crewman", "reroll", "block", "time-stun", "crew", "steer", "lay-gun", "traverse", "jink", "terrify"),
)
PHASES = ("initiative", "nerve", "compulsory", "psionics", "movement", "shooting", "melee", "rally")
ABILITIES = ("attack", "fog", "bless", "heal", "scan", "stun", "hypno", "jinx", "seal", "open", "power", "guide")
MANOEUVRES = ("drive", "drive-far", "evade", "floor-it", "ram")
ROLES = ("commander", "gunner", "loader", "driver")
MOUNTS = ("pintle", "cannon", "hull")
SHELLS = ("he", "ap", "hei")
GROUNDS = ("rock", "building", "wood", "ruin", "crate", "objective", "minefield", "direction")
TRAITS = (
    *("hero", "monster", "robot", "swarm", "stupid-mount", "stubborn", "unbreakable", "immune-to-fear"),
    *("immune-to-terror", "immune-to-panic", "vampire", "zombie", "rage-victim", "werewolf", "paranoia", "flying"),
    *("tracked", "enclosed", "reinforced", "rugged"),
)
"""Those that have no column of their own."""
GRANTS = (
    *("fear", "terror", "stupid", "stupid-mount", "frenzy", "stubborn", "unbreakable", "immune-to-fear"),
    *("immune-to-terror", "immune-to-panic", "enclosed", "reinforced", "rugged", "paranoia", "flying"),
)
TESTS = ("break-test", "rally-test", "fear-test", "terror-test", "panic-test", "stupidity-test", "restraint-test")
STATS = (
    *("move", "weapon-skill", "ballistic-skill", "strength", "toughness", "initiative", "attacks", "leadership"),
    *("armour", "action-points", "combat-score", "damage", "shot-damage", "range", "psi-roll", *TESTS),
)
REROLLS = ("ballistic-skill", "hit-ones", "damage", "leadership", *TESTS)
CONDITIONS = (
    *("charging", "in-melee", "in-cover", "in-the-open", "stationary", "shaken", "broken", "below-half"),
    *("general-alive", "outnumbered", "wounded"),
)
MOMENTS = (
    *("turn-start", "charge", "wound-taken", "model-killed", "destroyed", "broken", "rallied", "won-melee", "cast"),
    *("passed", "failed", *TESTS, "leadership-test", "psi-test"),
)
"""The moment of a test is two of these."""
TARGETS = ("self", "friend", "enemy")
_SETTINGS = """
    metres_per_inch shaken_action_points modifier_limit objective_range capture_multiplier deployment_width
    acts_in_roster_order move_cost run_cost run_moves standoff difficult_ground_pace charge_moves_per_action_point
    charge_moves overwatch_cost overwatch_range hide_cost hide_distance shoot_cost aim_per_action_point aim_limit
    character_screen_range short_range_bonus soft_cover hard_cover single_shot_bonus semi_auto_bonus full_auto_bonus
    jam_roll burst_jam_roll accurate_bonus blast_cover_bonus scatter_dice spray_degrees gang_limit
    monster_gang_limit charge_bonus outnumber_bonus flank_bonus rear_bonus follow_up_move flee_dice fast_flee_dice
    fast_move rally_share edge_halts_flight rally_before_flight fear terror terror_range terror_retest_after_failure
    stupidity stupid_fight_roll stupid_wander_roll frenzy frenzy_attack_multiplier hatred hatred_leadership
    hatred_reroll_under panic_at_fleeing_friends fleeing_friends_range panic_at_lost_melee lost_melee_range
    lone_model_wounds panic_at_flank_charge flank_charge_models panic_at_caught_friends caught_friends_range
    panic_at_slain_general panic_at_shooting panic_at_defensive_fire panic_at_other_losses panic_share
    anyone_joins_unbreakable squads_shield_characters psi_cost drained_action_points psi_success psi_collapse
    psi_double_one_kills hero_rerolls psi_initiative_bonus psi_range psi_attack_range psi_pick_out_range
    psi_attack_dice psi_block fog_action_points blessing_bonus healing_roll stun_range hypno_range capture_range
    capture_cost jinx_dice armour_stops_jinx guided_range_bonus door_strength crate_range mine_hit_roll mine_dice
    mine_penetration mine_vehicle_dice mine_vehicle_bonus mishap_degrees targeting_penalty explosion_dice
    explosion_metres repair_modifier rugged_bonus tracked_penalty tracked_penalty_stacks tracked_ground_bonus
    inspire_modifier inspired_bonus vox_modifier vox_range tap_modifier tap_initiative_bonus tap_spotting_bonus
    acquire_modifier ambush_modifier mines_modifier paranoia_bonus evade_modifier evasion_per_degree
    floor_it_modifier floor_it_metres floor_it_penalty jink_modifier ram_modifier armour_stops_ram_recoil
    wall_armour aim_per_half_action moving_fire_penalty ranging_modifier ranging_bonus sights_modifier
    traverse_modifier check_six_modifier loading_turns psi_attack psi_fog psi_bless psi_heal psi_scan psi_stun
    psi_hypno psi_jinx psi_power psi_guide
"""
SETTINGS = tuple(_SETTINGS.split())
"""The keys of `[rules]` that have no column of their own."""

_V0_VERBS = {
    "nothing": (
        *("hold", "go-first", "go-second", "take-cover", "hide", "overwatch", "fire", "flee", "restrain", "send-along"),
        *(f"cast-{ability}" for ability in ABILITIES),
        *("block", "reroll", "stun-now"),
        *("inspire", "terrify", "open-vox", "tap-comms", "spot-vehicles", "spot-ambush", "spot-mines"),
        *MANOEUVRES,
        *("reverse", "jink", "aim", "aim-long", "fire-single", "fire-semi", "fire-auto", "find-range", "scan-sights"),
        *("traverse", "check-six", "load-he", "load-ap", "load-hei", "unload"),
        *("reload", "clear-jam", "fight-fire", "repair-motive", "repair-turret", "repair-weapon"),
    ),
    "crewman": ("pick-crewman",),
    "direction": ("move", "run"),
    "enemy": ("shoot", "charge", "move-at", "run-at", "capture", "pick-enemy"),
    "friend": ("join", "leave", "move-beside", "pick-friend"),
    "site": ("move-to", "run-to", "use", "pick-site"),
}

Rows = Mapping[str, tuple[str, ...]]
"""For each kind of row, its parts. A part is a run of columns, declared in `observation/columns/`."""

_V0_ROWS = {
    "header": ("situation", "psi_odds", "roll", "shots", "vehicles"),
    "unit": ("unit", "nerve", "conditions", "bearing", "matchup"),
    "place": ("place", "step"),
}
_LEAN_ROWS = {
    "header": ("situation", "roll", "vehicles", "stakes", "crews", "settings"),
    "unit": ("unit", "conditions", "bearing", "enmity", "build", "deeds", "profile"),
    "place": ("place", "site_details"),
    "member": ("member", "member_profile"),
    "vehicle": ("vehicle",),
    "rule": ("special",),
}


def _extended(rows: Rows, **more: tuple[str, ...]) -> Rows:
    return {kind: rows.get(kind, ()) + more.get(kind, ()) for kind in {**rows, **more}}


_FULL_ROWS = _extended(_LEAN_ROWS, header=("psi_odds", "shots"), unit=("nerve", "matchup"), place=("step",))
_FORESIGHT_ROWS = _extended(_FULL_ROWS, unit=("standing",), order=("prospect",))


@dataclass(frozen=True, eq=False)
class Version:
    number: int
    verbs: Mapping[str, tuple[str, ...]]
    """By what they point at, in the order of the action space."""
    observations: Mapping[str, Rows]

    @property
    def name(self) -> str:
        return f"Dreadfield-v{self.number}"

    def lacks(self, scenario: Scenario) -> str | None:
        """A kind of target that the scenario has and that this version cannot point at.

        A verb that is merely newer than the version is no bar: the version never offers it.
        """
        if isinstance(scenario, Worlds):
            return None if "power" in self.verbs else "power"
        widths = np.diff(scenario.plan.start.action_starts)
        targets = (Object(OBJECT_OF[verb]).label for verb in Verb if widths[verb])
        return next((target for target in targets if target not in self.verbs), None)


VERSIONS = (
    V0 := Version(0, _V0_VERBS, {"full": _V0_ROWS}),
    V1 := Version(
        1, _V0_VERBS | {"power": ("cast",)}, {"lean": _LEAN_ROWS, "full": _FULL_ROWS, "foresight": _FORESIGHT_ROWS}
    ),
)


def version_numbered(number: Any, observation: Any = "full") -> Version:
    if type(number) is not int or not 0 <= number < len(VERSIONS):
        raise InputError(f"version is a whole number from 0 to {len(VERSIONS) - 1}, not {quoted(number)}")
    version = VERSIONS[number]
    if not isinstance(observation, str) or observation not in version.observations:
        later = [other.name for other in VERSIONS if str(observation) in other.observations]
        cure = f"{later[0]} has" if later else suggest(str(observation), version.observations)
        raise InputError(f"{version.name} has no observation {quoted(observation)}; {cure}")
    return version


def check_fit(version: Version, scenario: Scenario) -> None:
    if what := version.lacks(scenario):
        able = [other.name for other in VERSIONS if not other.lacks(scenario)]
        raise InputError(
            f"{scenario.name!r} has {what}s of its own, which {version.name} cannot express; use {able[0]}"
        )


def places_in(names: Sequence[str], members: Iterable[Named], prefix: str = "") -> Any:
    """For compiled code: where each member of an enumeration stands among a version's names; -1 if it is newer."""
    places = {prefix + name: place for place, name in enumerate(names)}
    return np.array([places.get(member.label, -1) for member in sorted(members)])
