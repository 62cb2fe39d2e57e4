"""The pydantic base of everything that users write by hand, and its errors in one line."""

import unicodedata
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from dreadfield.engine.errors import InputError, suggest
from dreadfield.engine.records import Named


def fold(name: Any) -> Any:
    """Names of profiles, weapons and traits ignore letter case, and take spaces or underscores for hyphens."""
    if not isinstance(name, str):
        return name
    return "-".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())


def _tidy(text: Any) -> Any:
    return " ".join(unicodedata.normalize("NFC", text).split()) if isinstance(text, str) else text


Key = Annotated[str, Field(min_length=1, max_length=60), BeforeValidator(fold)]
Title = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^\P{Cc}*$"), BeforeValidator(_tidy)]


def one_of(*choices: Named | str) -> BeforeValidator:
    labels = [choice if isinstance(choice, str) else choice.label for choice in choices]

    def check(given: Any) -> Any:
        if fold(given) not in labels:
            raise ValueError(f"{given!r} is unknown; {suggest(str(fold(given)), labels)}")
        return fold(given)

    return BeforeValidator(check)


class Table(BaseModel):
    """A TOML table. Unknown keys, NaN, and true or false in place of a number are all refused."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        for key, value in given.items() if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}; {suggest(str(key), cls.model_fields)}")
            field = cls.model_fields[key]
            if isinstance(value, bool) and field.annotation is not bool and bool not in field.metadata:
                raise ValueError(f"{key} is not a switch, so it cannot be {str(value).lower()}")
        return given

    @classmethod
    def read(cls, given: Any, where: str = "") -> Self:
        """Validate, or raise an InputError that names the key. Entries of a list count from 1."""
        try:
            return cls.model_validate(given)
        except ValidationError as invalid:
            error = invalid.errors()[0]
        key = where + "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
        if error["type"] == "missing":
            cause = "is missing; add it"
        elif error["type"] == "value_error":
            cause = str(error["ctx"]["error"])
        else:
            cause = f"{error['msg'][0].lower()}{error['msg'][1:]}, not {error['input']!r:.60}"
        raise InputError(f"{key.lstrip('.')}: {cause}" if key else cause)
