"""Who may import whom, and the import paths that released programs use."""

import ast
import graphlib
import importlib
import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("engine", "envs", "agents", "viewer", "training", "evaluation", "cli")
ENGINE = ("jit", "inputs", "model", "rules", "deal", "scenario", "analysis", "text", "storage", "api")
RELEASED = json.loads((ROOT / "tests" / "samples" / "released-names.json").read_text("utf-8"))
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in FOLDERS
    for path in (ROOT / folder).rglob("*.py")
}


def imports_in(source):
    """Our modules that some source imports: at its top, in a function, or only for the type checker."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            for alias in node.names:
                package, _, name = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").partition(".")
                if package == "dreadfield":
                    yield name if name in MODULES else name.rpartition(".")[0]


@cache
def imports():
    return {module: set(imports_in(path.read_text("utf-8"))) for module, path in MODULES.items()}


def imports_from_below(layers):
    """What is not in a layer, such as `engine/__init__.py` among the engine's folders, lies below them all."""

    def depth(module):
        return next((n for n, layer in enumerate(layers) if f"{module}.".startswith(f"{layer}.")), len(layers))

    return [(module, other) for module, others in imports().items() for other in others if depth(other) > depth(module)]


def test_every_kind_of_import_is_seen():
    source = """
import dreadfield.envs.aec
if TYPE_CHECKING:
    from dreadfield.engine import Battle
def later():
    from dreadfield.engine import saves
"""
    assert set(imports_in(source)) == {"envs.aec", "engine", "engine.saves"}
    assert imports_from_below(FOLDERS[::-1])


def test_a_folder_imports_only_those_above_it():
    assert imports_from_below(FOLDERS) == []


def test_so_do_the_engines_own_folders():
    assert {path.parent.name for path in (ROOT / "engine").glob("*/__init__.py")} == set(ENGINE)
    assert imports_from_below([f"engine.{folder}" for folder in ENGINE]) == []


def test_no_modules_import_each_other_in_a_circle():
    graphlib.TopologicalSorter(imports()).prepare()


@pytest.mark.parametrize("path", RELEASED)
def test_every_released_name_is_still_there(path):
    module = importlib.import_module(path)
    assert [name for name in RELEASED[path] if not has(module, name)] == []


def has(holder, name):
    first, _, rest = name.partition(".")
    return hasattr(holder, first) and (not rest or has(getattr(holder, first), rest))


def test_trained_agents_play_without_torch():
    script = f"""
import sys
from dreadfield.cli.main import app
players = ["easy", "instinct", "champion", "master", {str(ROOT / "tests" / "samples" / "agent-1")!r}]
app(["tournament", *players, "--scenario", "terror-charge", "--games", "2", "--think", "9r"], standalone_mode=False)
print("torch" in sys.modules)
"""
    played = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert played.stdout.endswith("\nFalse\n")


def test_the_engine_the_environments_and_the_bots_run_without_torch_and_draw_only_when_asked():
    script = """
import sys, gymnasium
import dreadfield.cli.main, dreadfield.envs.aec, dreadfield.evaluation.speed
for bot in ("random", "holder", "rusher", "tactician"):
    env = gymnasium.make("dreadfield.envs:Dreadfield-v0", opponent=bot, render_mode="rgb_array")
    env.reset(seed=1)
    env.step(0)
gymnasium.make_vec("dreadfield.envs:Dreadfield-v0", 2).reset(seed=1)
print(sorted({"torch", "stable_baselines3", "PIL"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
