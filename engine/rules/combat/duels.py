"""MELEE-1 and MELEE-2: one model against another."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import NOBODY, Harm, Stat
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Hand, Kind, State, Unit
from dreadfield.engine.rules.combat.blasts import land_hit
from dreadfield.engine.rules.combat.damage import begin_attack, strike_fear
from dreadfield.engine.rules.core.dice import pick_up_dice, roll
from dreadfield.engine.rules.core.kinds import kind_of, unit_of
from dreadfield.engine.rules.core.log import count, log_event, log_remark
from dreadfield.engine.rules.core.modifiers import attacks, bonus, initiative, weapon_skill
from dreadfield.engine.rules.core.terms import log_bonus, log_modifiers, log_noted, log_term
from dreadfield.engine.rules.core.units import among, body_of
from dreadfield.engine.rules.psychology.hatred import hates


@rule
def fighting_skill(state: State, kind: Kind, foe: int = NOBODY) -> int:
    """FEAR-1: a cowed unit has half its Weapon Skill."""
    skill = weapon_skill(state, kind, foe)
    return (skill + 1) // 2 if body_of(state, unit_of(state, kind)).cowed else skill


@rule
def _charge_bonus(state: State, kind: Kind) -> int:
    return state.rules.charge_bonus if body_of(state, unit_of(state, kind)).charged else 0


@rule
def combat_skill(state: State, kind: Kind, foe: int = NOBODY) -> int:
    """MELEE-1: Weapon Skill, +1 for having charged."""
    return fighting_skill(state, kind, foe) + bonus(state, kind, Stat.COMBAT_SCORE, foe) + _charge_bonus(state, kind)


@rule
def can_parry(state: State, kind: Kind) -> bool:
    """FRENZY-2: a raging model cannot."""
    return state.weapons[kind.blade].parries and not unit_of(state, kind).raging


@rule
def _best(hand: Hand) -> int:
    for face in range(6, 0, -1):
        if hand.faces[face]:
            return face
    return 0


@rule
def _score(hand: Hand, opponent: Hand) -> int:
    """MELEE-1: the best die, +1 for each further 6, +1 for each 1 that the opponent rolled."""
    return hand.skill + _best(hand) + max(0, hand.faces[6] - 1) + opponent.faces[1]


@rule
def _throw(state: State, hand: Hand, dice: int) -> None:
    for _ in range(dice):
        hand.faces[roll(state, 6)] += 1


@rule
def _take_up(state: State, hand: Hand, member: Unit, model: int, foe: Unit, gang: int) -> None:
    """Roll a model's attack dice. STUPID-2 and PSI-STUN: an idle model rolls none, and cannot parry."""
    kind, idle = kind_of(member, model), ((member.idle | member.stunned) >> model) & 1 != 0
    hand.skill, hand.parries = combat_skill(state, kind, foe.id) + gang, can_parry(state, kind) and not idle
    for face in range(7):
        hand.faces[face] = 0
    if idle:
        return
    _throw(state, hand, attacks(state, kind, foe.id) + gang)
    if member.raging:
        count(state, RuleId.FRENZY_2)
    if hates(state, member, foe) and not among(body_of(state, member).fought, body_of(state, foe)):
        _throw_again_in_hatred(state, hand)


@rule
def _throw_again_in_hatred(state: State, hand: Hand) -> None:
    """HATE-2: in the first round every 1 is thrown again, and every die if the best is under 4."""
    again = 0
    for face in range(1, 7 if _best(hand) < state.rules.hatred_reroll_under else 2):
        again += hand.faces[face]
        hand.faces[face] = 0
    count(state, RuleId.HATE_2)
    _throw(state, hand, again)


@rule
def _parry(state: State, hand: Hand, opponent: Hand) -> None:
    """MELEE-2: a model that is not winning makes its opponent re-roll the best die. Two parries cancel."""
    if hand.parries and not opponent.parries and _best(opponent) and _score(hand, opponent) <= _score(opponent, hand):
        count(state, RuleId.MELEE_2)
        opponent.faces[_best(opponent)] -= 1
        _throw(state, opponent, 1)


@rare_rule
def _log_score(state: State, kind: Kind, foe: Unit, number: int) -> None:
    """The terms of `_score` and of `combat_skill`."""
    hand = state.hands[number]
    log_term(state, Term.WEAPON_SKILL, kind.weapon_skill)
    log_modifiers(state, kind, Stat.WEAPON_SKILL, foe.id)
    log_modifiers(state, kind, Stat.COMBAT_SCORE, foe.id)
    log_bonus(state, Term.COWED, fighting_skill(state, kind, foe.id) - weapon_skill(state, kind, foe.id))
    log_bonus(state, Term.CHARGE, _charge_bonus(state, kind))
    log_bonus(state, Term.GANG, hand.skill - combat_skill(state, kind, foe.id))
    log_bonus(state, Term.DICE, _score(hand, state.hands[1 - number]) - hand.skill)


@rule
def duel(state: State, attacker: Unit, model: int, defender: Unit, foe_model: int, gang: int) -> int:
    """MELEE-1: the winner lands hits equal to the margin. Returns the wounds dealt, below 0 for those taken.

    `gang` is how many others have already attacked the defender: each is worth a die and a point.
    """
    ours, theirs = state.hands[0], state.hands[1]
    pick_up_dice(state)
    _take_up(state, ours, attacker, model, defender, gang)
    _take_up(state, theirs, defender, foe_model, attacker, 0)
    _parry(state, ours, theirs)
    _parry(state, theirs, ours)
    margin = _score(ours, theirs) - _score(theirs, ours)
    if margin == 0:
        quicker = initiative(state, kind_of(attacker, model), defender.id)
        quicker -= initiative(state, kind_of(defender, foe_model), attacker.id)
        margin = max(-1, min(1, quicker))
    if margin >= 0:
        return _land_blows(state, attacker, model, defender, foe_model, margin, 0)
    return -_land_blows(state, defender, foe_model, attacker, model, -margin, 1)


@rule
def _land_blows(state: State, winner: Unit, model: int, loser: Unit, foe_model: int, hits: int, hand: int) -> int:
    """`hand` is the winner's place in `State.hands`."""
    if (winner.stunned >> model) & 1:
        hits = 0
    log_event(state, RuleId.MELEE_1, EventKind.DUEL, winner.id, loser.id, hits)
    if state.log.on:
        _log_score(state, kind_of(winner, model), loser, hand)
        log_term(state, Term.AGAINST, 0)
        _log_score(state, kind_of(loser, foe_model), winner, 1 - hand)
    begin_attack(state, winner.id, loser.id, Harm.MELEE)
    wounds, kind = 0, kind_of(winner, model)
    blade = state.weapons[kind.blade]
    for _ in range(hits):
        if loser.wounds_left[foe_model]:
            strike_fear(state, body_of(state, loser), winner, blade)
            wounds += land_hit(state, kind, blade, loser, foe_model)
    if hits:
        log_remark(state, RuleId.CORE_9, EventKind.DAMAGE, loser.id, NOBODY, wounds)
        log_noted(state)
    return wounds
