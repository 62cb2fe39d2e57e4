"""The rulebook's page of tables. `python -m dreadfield.engine.text.reference` prints it."""

from collections.abc import Iterable, Sequence

from dreadfield.engine.jit.records import fields_of
from dreadfield.engine.model.enums import Role, Trait
from dreadfield.engine.model.rule_settings import Rules
from dreadfield.engine.model.verb_rows import Answer, Object
from dreadfield.engine.model.verbs import ABILITIES, CREW_ACTIONS, ORDERS, ability_name

_DEFAULTS = {name: getattr(Rules, name) for name in fields_of(Rules)}
_OPENING = """# At a glance

The numbers here are the defaults. This page is generated from the engine's own tables.
"""


def _section(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return f"\n## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _words(row: Answer) -> tuple[str, str]:
    return row.label.format(target=f"*{row.takes.label}*"), (row.note or "").format_map(_DEFAULTS)


def _yes(holds: bool) -> str:
    return "yes" if holds else ""


def page() -> str:
    orders = [(f"`{verb.label}`", *_words(order)) for verb, order in ORDERS.items()]
    abilities = [
        (
            *(f"`{ability_name(verb)}`", *_words(ability)),
            " or ".join(kind.label for kind in Object if kind in ability.aims_at) or "the psychic",
            *(_yes(ability.mind_attack), ability.rule.code, f"`{ability.switch}`"),
        )
        for verb, ability in ABILITIES.items()
    ]
    crew_actions = [
        (
            *(f"`{verb.label}`", *_words(action)),
            "anyone" if action.roles == set(Role) else ", ".join(role.label for role in sorted(action.roles)),
            f"{action.test.skill} ({action.test.rule.code})" if action.test else "",
        )
        for verb, action in CREW_ACTIONS.items()
    ]
    traits = [
        (f"`{trait.label}`", trait.row.does, trait.row.bearer, _yes(trait.row.grantable))
        for trait in Trait
        if not trait.row.spell
    ]
    return (
        _OPENING
        + _section("Orders", ("Verb", "Order", "Note"), orders)
        + _section("Abilities", ("Name", "Ability", "Note", "Aimed at", "Blockable", "Rule", "Switch"), abilities)
        + _section("Crew actions", ("Verb", "Action", "Note", "Who", "Test"), crew_actions)
        + _section("Traits", ("Name", "Meaning", "Kind of unit", "A house rule may grant it"), traits)
    )


if __name__ == "__main__":
    print(page(), end="")
