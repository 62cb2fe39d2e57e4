"""Lists, dicts and tables that refuse to be changed, for what many battles and bots share."""

from typing import Any, NoReturn, TypeVar, cast

from pydantic import BaseModel

T = TypeVar("T")
_HOLDERS = (list, dict, BaseModel)


def refuse(*_args: Any, **_keywords: Any) -> NoReturn:
    raise TypeError("a scenario cannot be changed; scenario.changed({...}) makes a copy with other values")


class _List(list[Any]):
    """A subclass, where a tuple would do, so that it still equals and adds to a list. A copy is a plain list."""

    append = clear = extend = insert = pop = remove = reverse = sort = refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class _Dict(dict[Any, Any]):
    clear = pop = popitem = setdefault = update = __setitem__ = __delitem__ = __ior__ = refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def read_only(value: T) -> T:
    """The value with every list and dict in it made read-only. Tables, which are frozen, are converted in place."""
    if type(value) is list:
        return cast(T, _List(map(read_only, cast(list[Any], value))))
    if type(value) is dict:
        return cast(T, _Dict({key: read_only(part) for key, part in cast(dict[Any, Any], value).items()}))
    if isinstance(value, BaseModel):
        fields = vars(value)
        fields.update({key: read_only(part) for key, part in fields.items() if isinstance(part, _HOLDERS)})
    return value
