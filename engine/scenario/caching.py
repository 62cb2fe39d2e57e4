"""Remembering what has been worked out about a scenario, for only as long as the scenario is in use."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

F = TypeVar("F", bound=Callable[..., Any])


def cache_by_scenario(function: F) -> F:
    """`functools.cache`, for a function whose first argument is a scenario and whose result does not hold it.

    Training meets worlds without end, and each has a plan of a megabyte that an ordinary cache would keep.
    """
    known = WeakKeyDictionary[Any, dict[Hashable, Any]]()

    @wraps(function)
    def cached(scenario: Any, *arguments: Hashable) -> Any:
        try:
            return known[scenario][arguments]
        except KeyError:
            return known.setdefault(scenario, {}).setdefault(arguments, function(scenario, *arguments))

    vars(cached)["cache_clear"] = known.clear
    return cast(F, cached)
