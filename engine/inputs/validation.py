"""The pydantic base of everything that users write by hand, and its errors in one line."""

import unicodedata
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from dreadfield.engine.inputs.errors import InputError, quoted, suggest
from dreadfield.engine.jit.records import Named

_CAUSES = {
    "missing": "is missing; add it",
    "too_long": "has too many entries; the limit is {max_length}",
    "too_short": "is empty; add an entry",
    "less_than_equal": "{given} is too large; the limit is {le:g}",
    "greater_than_equal": "{given} is too small; the least is {ge:g}",
    "greater_than": "{given} is too small; it must be above {gt:g}",
    "finite_number": "expected a finite number, not {given}",
    "int_from_float": "expected a whole number, not {given}",
    "int_parsing": "expected a whole number, not {given}",
    "int_type": "expected a whole number, not {given}",
    "float_parsing": "expected a number such as 7.5, not {given}",
    "float_type": "expected a number, not {given}",
    "bool_parsing": "expected true or false, not {given}",
    "bool_type": "expected true or false, not {given}",
    "string_type": "expected text in quotes, not {given}",
    "string_too_short": "is empty; give it a name",
    "string_too_long": "is too long; the limit is {max_length} characters",
    "string_pattern_mismatch": "{given} holds a control character; remove it",
    "tuple_type": "expected numbers in square brackets, such as [18, 5], not {given}",
    "list_type": "expected a list, in [square brackets] or as [[tables]], not {given}",
    "dict_type": "expected a table of keys, not {given}",
    "model_type": "expected a table of keys, not {given}",
    "value_error": "{error}",
}


def fold(name: Any) -> Any:
    """Names of profiles, weapons and traits ignore letter case, and take spaces or underscores for hyphens."""
    if not isinstance(name, str):
        return name
    return "-".join(unicodedata.normalize("NFC", name.casefold()).replace("_", " ").split())


def _tidy(text: Any) -> Any:
    return " ".join(unicodedata.normalize("NFC", text).split()) if isinstance(text, str) else text


Key = Annotated[str, Field(min_length=1, max_length=150, pattern=r"^\P{Cc}*$"), BeforeValidator(fold)]
Title = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^\P{Cc}*$"), BeforeValidator(_tidy)]


def one_of(*choices: Named | str) -> BeforeValidator:
    labels = [choice if isinstance(choice, str) else choice.label for choice in choices]

    def check(given: Any) -> Any:
        if fold(given) not in labels:
            raise ValueError(f"{quoted(given)} is unknown; {suggest(given if isinstance(given, str) else '', labels)}")
        return fold(given)

    return BeforeValidator(check, json_schema_input_type=Literal[tuple(labels)])


def check_format(given: Any, newest: int) -> None:
    """Check a stored document's version before its keys, which a later release may have added to."""
    if isinstance(given, bool) or not isinstance(given, int | float) or not given >= 1 or given % 1:
        raise InputError(f"format: expected a version number such as {newest}, not {quoted(given)}")
    if given > newest:
        raise InputError(f"format: {quoted(given)} is from a later release of Dreadfield; upgrade to open it")


def explain(invalid: ValidationError, where: str = "", document: Any = None) -> InputError:
    """The first of pydantic's errors, by its key. Entries of a list count from 1."""
    error = invalid.errors(include_url=False)[0]
    for part in error["loc"]:
        if isinstance(part, str):
            where += "" if part == "[key]" else f".{part[:150]}"
            document = document.get(part) if isinstance(document, dict) else None
        elif isinstance(document, list | tuple):
            where, document = f"{where}[{part + 1}]", document[part] if part < len(document) else None
        elif document is None:  # Otherwise the user wrote one number where a range may stand.
            where += f"[{part + 1}]"
    if error["type"] in _CAUSES:
        cause = _CAUSES[error["type"]].format(given=quoted(error["input"]), **error.get("ctx", {}))
    else:
        cause = f"{error['msg'][0].lower()}{error['msg'][1:]}, not {quoted(error['input'])}"
    return InputError(cause, where.lstrip("."), getattr(error.get("ctx", {}).get("error"), "key", ""))


@cache
def _switches(table: type[BaseModel]) -> dict[str, bool]:
    """For each key, whether it takes true and false."""
    fields = table.model_fields
    return {key: field.annotation in (bool, bool | None) or bool in field.metadata for key, field in fields.items()}


class Table(BaseModel):
    """A TOML table. Unknown keys, NaN, and true or false in place of a number are all refused."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        switches = _switches(cls)
        for key, value in given.items() if isinstance(given, dict) else ():
            if key not in switches:
                raise InputError(f"unknown key {quoted(key)}; {cls.cure_for(str(key))}", key=str(key))
            for part in value if isinstance(value, list | tuple) else [value]:
                if isinstance(part, bool) and not switches[key]:
                    raise InputError(f"{key} is not a switch, so it cannot be {quoted(part)}", key=key)
        return given

    @classmethod
    def cure_for(cls, key: str) -> str:
        """What to do about a key that this table does not have."""
        return suggest(key, cls.model_fields)

    @classmethod
    def read(cls, given: Any, where: str = "") -> Self:
        """Validate, or raise an InputError that names the key."""
        try:
            return cls.model_validate(given)
        except ValidationError as invalid:
            raise explain(invalid, where, given) from None
