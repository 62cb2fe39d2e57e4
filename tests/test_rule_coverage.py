"""Every rule id has a marked test and one entry in the rulebook, and the rulebook names every field of `Rules`."""

import ast
import re
from collections import Counter
from pathlib import Path

from dreadfield.engine.jit.records import fields_of
from dreadfield.engine.model.rule_ids import RULE_IDS
from dreadfield.engine.model.rule_settings import Rules

TESTS = Path(__file__).parent
IDS = {rule.code for rule in RULE_IDS}
RULEBOOK = "\n".join(page.read_text("utf-8") for page in (TESTS.parent / "docs" / "rules").glob("*.md"))


def marked_ids():
    """Read from the source, so that the answer does not depend on which tests were selected."""
    return {
        ast.literal_eval(argument)
        for file in TESTS.rglob("test_*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "rule"
        if ast.unparse(node.func) == "pytest.mark.rule"
        for argument in node.args
    }


def test_the_ids_that_tests_are_marked_with_are_exactly_the_rules():
    assert marked_ids() == IDS


def test_every_rule_has_one_entry_in_the_rulebook():
    assert Counter(re.findall(r"^(?:- )?\*\*([A-Z]+-[A-Z0-9]+) [^*]+\.\*\*", RULEBOOK, re.M)) == Counter(IDS)


def test_the_rulebook_names_every_number_and_switch():
    assert [name for name in fields_of(Rules) if not re.search(rf"`{name}\b", RULEBOOK)] == []
