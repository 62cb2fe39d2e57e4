import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("engine", "envs", "agents", "viewer", "training", "evaluation", "cli")


def folders_imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path}: the cache of kernels cannot follow a relative import"
            for alias in node.names:
                parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                if parts[0] == "dreadfield":
                    yield parts[1]


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_imports_only_those_above_it(folder):
    allowed, paths = set(FOLDERS[: FOLDERS.index(folder) + 1]), list((ROOT / folder).rglob("*.py"))
    assert paths
    assert {str(path): beneath for path in paths if (beneath := set(folders_imported(path)) - allowed)} == {}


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
