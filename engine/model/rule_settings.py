"""Every number and switch that a scenario or `--rule NAME=VALUE` can change without recompiling."""

from typing import Annotated

from annotated_types import Interval

from dreadfield.engine.jit.records import Record
from dreadfield.engine.model.verbs import ABILITIES

Inches = Annotated[float, Interval(ge=0, le=240)]
Share = Annotated[float, Interval(ge=0, le=1)]
Factor = Annotated[float, Interval(ge=0.1, le=10)]
Count = Annotated[int, Interval(ge=0, le=40)]
Several = Annotated[int, Interval(ge=1, le=20)]
Dice = Annotated[int, Interval(ge=0, le=10)]
Percent = Annotated[int, Interval(ge=-100, le=101)]
Worth = Annotated[int, Interval(ge=0, le=10_000)]


class Rules(Record):
    # CORE
    metres_per_inch: Factor = 2.0
    shaken_action_points: Count = 3
    modifier_limit: Annotated[int, Interval(ge=0, le=100)] = 60
    objective_range: Inches = 3.0
    objective_worth: Worth = 40
    prize_worth: Worth = 40
    capture_multiplier: Several = 2
    deployment_width: Annotated[float, Interval(ge=0.1, le=1)] = 0.7
    acts_in_roster_order: bool = False

    # MOVE
    move_cost: Count = 2
    run_cost: Count = 4
    run_moves: Factor = 2.0
    standoff: Annotated[float, Interval(ge=0, le=6)] = 1.0
    difficult_ground_pace: Share = 0.5
    charge_moves_per_action_point: Factor = 0.5
    charge_moves: Factor = 2.0
    overwatch_cost: Count = 4
    overwatch_range: Inches = 12.0
    hide_cost: Count = 2
    hide_distance: Inches = 8.0

    # SHOOT
    shoot_cost: Count = 2
    aim_per_action_point: Percent = 5
    aim_limit: Percent = 30
    character_screen_range: Inches = 4.0
    short_range_bonus: Percent = 10
    soft_cover: Percent = -10
    hard_cover: Percent = -20
    single_shot_bonus: Percent = 10
    semi_auto_bonus: Percent = 0
    full_auto_bonus: Percent = -10
    jam_roll: Percent = 96
    burst_jam_roll: Percent = 94
    accurate_bonus: Percent = 10
    blast_cover_bonus: Percent = 20
    scatter_dice: Dice = 3
    spray_degrees: Annotated[float, Interval(ge=1, le=180)] = 30.0

    # MELEE
    gang_limit: Several = 3
    monster_gang_limit: Several = 6
    charge_bonus: Count = 1
    outnumber_bonus: Count = 1
    flank_bonus: Count = 1
    rear_bonus: Count = 2
    follow_up_move: Inches = 2.0

    # BREAK
    flee_dice: Dice = 2
    fast_flee_dice: Dice = 3
    fast_move: Inches = 6.0
    rally_share: Share = 0.25
    edge_halts_flight: bool = True
    rally_before_flight: bool = True

    # FEAR, TERROR, STUPID, FRENZY and HATE
    fear: bool = True
    terror: bool = True
    terror_range: Inches = 8.0
    terror_retest_after_failure: bool = False
    stupidity: bool = True
    stupid_fight_roll: Several = 4
    stupid_wander_roll: Count = 3
    frenzy: bool = True
    frenzy_attack_multiplier: Annotated[int, Interval(ge=1, le=4)] = 2
    hatred: bool = True
    hatred_leadership: Several = 10
    hatred_reroll_under: Several = 4

    # PANIC
    panic_at_fleeing_friends: bool = True
    fleeing_friends_range: Inches = 4.0
    panic_at_lost_melee: bool = True
    lost_melee_range: Inches = 12.0
    lone_model_wounds: Count = 5
    panic_at_flank_charge: bool = True
    flank_charge_models: Count = 5
    panic_at_caught_friends: bool = True
    caught_friends_range: Inches = 4.0
    panic_at_slain_general: bool = True
    panic_at_shooting: bool = True
    panic_at_defensive_fire: bool = True
    panic_at_other_losses: bool = True
    panic_share: Share = 0.25

    # CHAR
    anyone_joins_unbreakable: bool = False
    squads_shield_characters: bool = True

    # PSI
    psi_cost: Count = 2
    drained_action_points: Count = 3
    psi_success: Count = 8
    psi_collapse: Count = 3
    psi_double_one_kills: bool = True
    hero_rerolls: Count = 2
    psi_initiative_bonus: Count = 2
    psi_range: Inches = 24.0
    psi_attack_range: Inches = 12.0
    psi_pick_out_range: Inches = 8.0
    psi_attack_dice: Dice = 3
    psi_block: bool = True
    fog_action_points: Count = 3
    blessing_bonus: Dice = 1
    healing_roll: Several = 4
    stun_range: Inches = 2.0
    hypno_range: Inches = 2.0
    capture_range: Inches = 2.0
    capture_cost: Count = 2
    jinx_dice: Dice = 3
    armour_stops_jinx: bool = False
    guided_range_bonus: Inches = 6.0

    # SITE
    door_strength: Count = 7
    crate_range: Inches = 1.0
    mine_hit_roll: Several = 4
    mine_dice: Dice = 2
    mine_penetration: Count = 4
    mine_vehicle_dice: Dice = 3
    mine_vehicle_bonus: Count = 10

    # VEHICLE and TANK
    mishap_degrees: Several = 5
    targeting_penalty: Percent = -20
    explosion_dice: Dice = 2
    explosion_metres: Inches = 6.0
    repair_modifier: Percent = -30
    rugged_bonus: Percent = 20
    tracked_penalty: Percent = -10
    tracked_penalty_stacks: bool = True
    tracked_ground_bonus: Percent = 10

    # COMMAND
    inspire_modifier: Percent = 0
    inspired_bonus: Percent = 10
    vox_modifier: Percent = 30
    vox_range: Inches = 12.0
    tap_modifier: Percent = -20
    tap_initiative_bonus: Count = 1
    tap_spotting_bonus: Percent = 20
    acquire_modifier: Percent = 20
    ambush_modifier: Percent = -20
    mines_modifier: Percent = -40
    paranoia_bonus: Percent = 10

    # DRIVE
    evade_modifier: Percent = 0
    evasion_per_degree: Percent = -10
    floor_it_modifier: Percent = -10
    floor_it_metres: Inches = 5.0
    floor_it_penalty: Percent = -20
    jink_modifier: Percent = -30
    ram_modifier: Percent = 0
    armour_stops_ram_recoil: bool = False
    wall_armour: Annotated[int, Interval(ge=0, le=100)] = 32

    # GUN
    aim_per_half_action: Percent = 10
    moving_fire_penalty: Percent = -10
    ranging_modifier: Percent = 30
    ranging_bonus: Percent = 10
    sights_modifier: Percent = 20
    traverse_modifier: Percent = 10
    check_six_modifier: Percent = 0
    loading_turns: Several = 3


for _ability in ABILITIES.values():  # Each has a switch, such as `psi_fog`.
    Rules.__annotations__[_ability.switch] = bool
    setattr(Rules, _ability.switch, True)


FORMER_RULES: dict[str, float] = {
    "deployment_width": 5 / 6,
    "acts_in_roster_order": True,
    "edge_halts_flight": False,
    "rally_before_flight": False,
    "squads_shield_characters": False,
}
"""The defaults of a scenario of format 1, which keeps the game that it was written for."""
