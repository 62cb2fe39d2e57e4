"""What a scenario's own traits and powers must have in order to mean anything."""

from dreadfield.engine.inputs.errors import require, require_known
from dreadfield.engine.scenario.resolve import Resolved
from dreadfield.engine.scenario.schema import BUILT_IN_TRAITS, Effect, PowerTable, ScenarioFile, TraitTable
from dreadfield.engine.scenario.schema.house_rules import GRANTABLE

_RESERVED = {
    *("character", "hero", "monster", "robot", "swarm", "fear", "terror", "stupid", "stupid-mount", "frenzy"),
    *("stubborn", "unbreakable", "immune-to-fear", "immune-to-terror", "immune-to-panic", "vampire", "zombie"),
    *("rage-victim", "werewolf", "tracked", "enclosed", "reinforced", "rugged", "paranoia"),
    *("blessed", "empowered", "guided"),
}
"""The first release's traits. A file may have had its own of a later one's name, so its own hides that one."""
_WITHOUT_A_FOE = ("move", "range", "action-points")


def check_house_rules(resolved: Resolved) -> None:
    file = resolved.file
    foes = {*resolved.profile_names(), *BUILT_IN_TRAITS, *file.traits, *map(file.bare, file.traits)}
    for key, trait in file.traits.items():
        require(file.bare(key) not in _RESERVED, f"traits.{key}", "a built-in trait has that name; choose another")
        _check_trait(trait, f"traits.{key}")
        if trait.effect:
            _check_effect(trait.effect, file, f"traits.{key}.effect")
        for name in () if file.faction_of(key) else trait.against:  # A faction's foe may not be in this scenario.
            require_known(name, foes, f"traits.{key}.against", "there is no profile or trait")
    for key, power in file.powers.items():
        _check_reach(power, f"powers.{key}")
        _check_effect(power.effect, file, f"powers.{key}.effect")


def _check_trait(trait: TraitTable, where: str) -> None:
    modifies = trait.modifiers or trait.rerolls
    require(
        modifies or trait.effect or trait.grants, where, "it does nothing; add modifiers, rerolls, an effect or grants"
    )
    _check_reach(trait, where)
    require(trait.on or not trait.effect, f"{where}.effect", 'it needs a moment; add one, such as on = "turn-start"')
    require(trait.effect or not trait.on, f"{where}.on", "nothing happens then; add an effect")
    require(trait.effect or not trait.roll, f"{where}.roll", "only an effect is rolled for; add one, or remove the key")
    cause = "only effects and re-rolls are used up; add one, or remove the key"
    require(trait.effect or trait.rerolls or not trait.uses, f"{where}.uses", cause)
    require(modifies or not trait.against, f"{where}.against", "it limits modifiers and re-rolls; add one")
    for stat in _WITHOUT_A_FOE if trait.against else ():
        cause = f"{stat} is used before there is any one enemy; give it a trait of its own, without against"
        require(stat not in trait.modifiers, f"{where}.against", cause)


def _check_reach(rule: TraitTable | PowerTable, where: str) -> None:
    cause = 'goes with a reach of "friends" or "enemies", and each needs the other'
    require((rule.reach == "self") == (rule.within == 0), f"{where}.within", cause)


def _check_effect(effect: Effect, file: ScenarioFile, where: str) -> None:
    cause = f"{effect.applies!r} says what a model is, so nothing can apply it; use {', '.join(GRANTABLE)} or your own"
    require(effect.applies in (None, *GRANTABLE, *file.traits), f"{where}.applies", cause)
    require(any(dict(effect).values()), where, f"it does nothing; give it one of {', '.join(Effect.model_fields)}")
