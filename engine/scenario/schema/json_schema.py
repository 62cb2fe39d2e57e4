"""The JSON Schema of scenario and faction files, for editors. Run this module to print it."""

import ast
import inspect
import json
import sys
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema

from dreadfield.engine.inputs.validation import Table
from dreadfield.engine.scenario.schema import BUILT_IN_POWERS, BUILT_IN_TRAITS, FactionFile, ScenarioFile

FILE_NAME = "scenario.schema.json"
_BUILT_IN = {"traits": BUILT_IN_TRAITS, "without": BUILT_IN_TRAITS, "powers": BUILT_IN_POWERS}


class _ForToml(GenerateJsonSchema):
    """TOML has no null, and an editor offers only what is listed by name."""

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        """Our pattern against control characters is in a dialect that not all validators know."""
        return {key: value for key, value in super().str_schema(schema).items() if key != "pattern"}

    def dict_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().dict_schema(schema)
        if names := described.pop("propertyNames", {}).get("enum"):
            spellings = [spelling for name in names for spelling in (name, name.replace("-", "_"))]
            described["properties"] = dict.fromkeys(spellings, described["additionalProperties"])
            described["additionalProperties"] = False
        return described

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().model_schema(schema)
        helps, inherits = _docstrings(schema["cls"]), "based_on" in described["properties"]
        for key, field in described["properties"].items():
            if inherits or field.get("default") in (None, [], {}):
                field.pop("default", None)
            if key in helps:
                field["description"] = helps[key]
            if key in _BUILT_IN and "items" in field:
                field["items"] = {"anyOf": [{"enum": _BUILT_IN[key]}, field["items"]]}
        return described


def _docstrings(table: type[BaseModel]) -> dict[str, str]:
    """Those of its attributes. Pydantic can collect them too, but only by reading the source at every import."""
    found = {}
    for base in reversed(table.__mro__):
        if issubclass(base, Table):
            for field, after in pairwise(_statements(base)):
                if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
                    found[ast.unparse(field.target)] = ast.literal_eval(after.value)
    return found


@cache
def _statements(table: type) -> list[ast.stmt]:
    """Its body. One that was made by a call has none."""
    module = ast.parse(inspect.getsource(sys.modules[table.__module__]))
    return next(
        (node.body for node in module.body if isinstance(node, ast.ClassDef) and node.name == table.__name__), []
    )


def json_schema() -> str:
    tables, shared = models_json_schema(
        [(ScenarioFile, "validation"), (FactionFile, "validation")], schema_generator=_ForToml
    )
    head = {"$schema": _ForToml.schema_dialect, "title": "A Dreadfield scenario or faction"}
    return json.dumps(head | {"anyOf": list(tables.values())} | shared, indent=1) + "\n"


if __name__ == "__main__":
    print(json_schema(), end="")
