import gc
import json

from dreadfield.cli import precompile
from dreadfield.engine.jit import cache
from dreadfield.engine.jit.compiler import Kernel
from dreadfield.envs.games import find_waiting


def test_every_kernel_is_found():
    found = set(precompile.all_kernels())
    loaded = {each for each in gc.get_objects() if type(each) is Kernel}
    assert found == {each for each in loaded if each.function.__module__.startswith("dreadfield.")}
    assert find_waiting in found


def test_compile_fills_the_cache_and_then_has_nothing_to_do(run, monkeypatch, tmp_path):
    monkeypatch.setenv("DREADFIELD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(precompile, "all_kernels", lambda: [find_waiting])
    code, out, err = run("compile --workers 1 --json")
    assert (code, json.loads(out)["compiled"]) == (0, 1)
    assert "Compiling the environment" in err
    assert cache.read(find_waiting.entry)
    assert "already compiled" in run("compile")[1]


def test_compile_names_a_cache_that_cannot_be_written(run, monkeypatch, tmp_path):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("DREADFIELD_CACHE", str(tmp_path / "a-file"))
    code, _, err = run("compile")
    assert code == 2
    assert "a-file" in err
    assert "DREADFIELD_CACHE" in err
