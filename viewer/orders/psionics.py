"""What comes of an ability, a Block or a re-roll."""

from collections.abc import Iterator

from dreadfield.engine import Action
from dreadfield.engine.model.enums import NOBODY, Role
from dreadfield.engine.model.verbs import ABILITIES, Verb, ability_name
from dreadfield.engine.rules.combat.casualties import unscored
from dreadfield.engine.rules.core.units import has_footprint
from dreadfield.engine.rules.psionics.casting import COLLAPSE, DEATH, psi_outcome
from dreadfield.engine.rules.psionics.stun import stun_reaches
from dreadfield.engine.rules.psionics.targets import in_force, is_mind_attack, psychic_struck
from dreadfield.engine.text.house_rules import descriptions
from dreadfield.engine.text.phrases import in_points, listed, titled
from dreadfield.viewer.orders.decision import Consequence, Decision, Told, warn

_STATIONS = {
    Role.COMMANDER: "Without him: no pintle weapon, and no commands",
    Role.GUNNER: "Without him: no cannon, and the turret stays as it is",
    Role.LOADER: "Without him: no new shell, and no hull weapon",
    Role.DRIVER: "Without him: it cannot move",
}


def _spell(d: Decision) -> str:
    spell = d.state.spell
    return titled(d.names.powers[spell.power]) if spell.ability == Verb.CAST else Verb(spell.ability).row.label


def _price_of_losing(d: Decision, dead: bool) -> list[str]:
    costs = [f"{d.foe} scores {in_points(unscored(d.unit))}"] if d.state.mission.kill_points else []
    if dead and d.unit.general and d.rules.panic_at_slain_general:
        costs.append("the whole army must test for Panic, for it is the general")
    return costs


def _stunned(d: Decision) -> list[str]:
    return [d.name(enemy) for enemy in d.enemies if has_footprint(enemy) and stun_reaches(d.state, d.unit, enemy)]


def of_stun(d: Decision, action: Action) -> Told:
    if near := _stunned(d):
        yield Consequence(f"In range now: {listed(near)}")
    elif action.verb == "stun-now":
        yield warn("Nobody is in range, so it would be wasted")
    else:
        yield warn(
            f'Nobody is in range. It is wasted unless an enemy is within {d.rules.stun_range:g}" as melee begins'
        )


def of_casting(d: Decision, action: Action) -> Told:
    if action.ability == "stun":
        yield from of_stun(d, action)
        return
    tried, events = d.tried(action)
    if tried.question == "aim-spell" and not events:
        yield Consequence(f"At {listed((str(each.target) for each in tried.legal_actions()), 'or')}: you pick next")
    elif tried.question == "pick-crewman" and not events:
        yield Consequence(f"At the crew of {d.names.units[tried.state.spell.target]}: you pick which next")
    elif (spell := tried.state.spell).target != NOBODY:
        yield Consequence(f"At {d.names.units[spell.target]}")
    elif spell.site >= 0:
        yield Consequence(f"At {d.names.sites[spell.site]}")


def of_aiming(d: Decision, action: Action) -> Told:
    ability = Verb(d.state.spell.ability)
    if action.verb == "pick-enemy" and (rival := psychic_struck(d.state, ability, d.named(action.target))) != NOBODY:
        may_block = is_mind_attack(ability) and d.rules.psi_block and not d.state.units[rival].has_cast
        yield warn(
            f"{d.names.units[rival]} is a psychic, whose level comes off the roll{' and who may block' * may_block}"
        )


def of_picking_crew(d: Decision, action: Action) -> Told:
    yield Consequence(_STATIONS[Role.labelled(str(action.target))])


def _outcome(d: Decision) -> int:
    spell = d.state.spell
    return psi_outcome(d.state, spell.first, spell.second, spell.modifier, spell.to_beat)


def of_accepting(d: Decision, action: Action) -> Told:
    outcome = _outcome(d)
    if outcome in (DEATH, COLLAPSE):
        fate = "dies" if outcome == DEATH else "collapses, and is out of the battle"
        costs = _price_of_losing(d, outcome == DEATH)
        yield warn(f"{d.name(d.unit)} {fate}{f': {listed(costs)}' if costs else ''}")
    if d.unit.id != d.state.spell.caster:
        yield from of_not_blocking(d, action)
    elif outcome not in (DEATH, COLLAPSE):
        yield Consequence(f"{_spell(d)} fails, and no harm is done")


def of_rerolling(d: Decision, action: Action) -> Told:
    yield Consequence(f"Re-rolls left after this one: {d.unit.rerolls - 1}")


def of_not_blocking(d: Decision, action: Action) -> Told:
    yield warn(f"{_spell(d)} strikes {d.names.units[d.state.spell.target]}")


def of_blocking(d: Decision, action: Action) -> Told:
    yield Consequence(f"Success stops {_spell(d)}. Either way, it is this turn's ability")


def situation(d: Decision) -> Iterator[str]:
    spell, psychic = d.state.spell, d.unit
    if d.question == "reroll":
        total = spell.first + spell.second + spell.modifier
        yield f"It rolled {spell.first} + {spell.second}, modified to {total}, and needs {spell.to_beat + 1}."
    elif d.question in ("aim-spell", "pick-crewman"):
        note = (Verb(spell.ability).row.note or "").format_map(d.blanks)
        if spell.ability == Verb.CAST:
            note = descriptions(d.stage.scenario)[d.names.powers[spell.power]].rstrip(".")
        yield f"{_spell(d)}{f': {note[0].lower()}{note[1:]}' if note else ''}."
    else:
        yield f"Trying leaves it at most {d.rules.drained_action_points} action points."
        if d.rules.psi_double_one_kills and (costs := _price_of_losing(d, True)):
            yield f"If it dies, {listed(costs)}."
    yield f"Re-rolls left: {psychic.rerolls}."


def missing(d: Decision, offered: set[str]) -> Iterator[tuple[str, str]]:
    for bit, (verb, ability) in enumerate(ABILITIES.items()):
        known = not d.unit.unknown_abilities >> bit & 1 and in_force(d.rules, verb)
        if known and ability_name(verb) not in offered:
            yield ability.label, "No target of the right kind is in range and sight"
    for number in d.unit.powers[: d.unit.power_count]:
        if (name := d.names.powers[number]) not in offered:
            yield titled(name), "No target of the right kind is in range and sight"
