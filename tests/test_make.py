"""make.py, in a checkout of its own, with the commands that it would run written down."""

import importlib.util
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def make(tmp_path):
    for name in ("make.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("make", tmp_path / "make.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))

    def run(*command, **_):
        module.commands.append(" ".join(map(str, command[1:])))
        module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        for name in (module.PYTHON.name, *(["pip3"] if "ensurepip" in command else [])):
            module.PYTHON.with_name(name).touch()

    module.run, module.commands = run, []
    return module


def test_it_installs_once_and_again_when_the_requirements_change(make, tmp_path):
    make.main(["train"])
    assert [command.split()[1] for command in make.commands] == ["venv", "ensurepip", "pip", "compileall", "--out"]
    make.main(["train", "--out=mine", "--resume"])
    assert make.commands[5:] == ["train --out=mine --resume"]
    (tmp_path / "constraints.txt").write_text("torch<99")
    make.main(["train"])
    assert [command.split()[1] for command in make.commands[6:]] == ["pip", "compileall", "--out"]


@pytest.mark.parametrize("version", [(3, 9), (3, 15)])
def test_a_python_that_cannot_install_it_is_told_so_at_once(make, monkeypatch, version):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", version)
        with pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.14"):
            make.main(["test"])
    assert make.commands == []


def test_mypy_gets_a_copy_of_the_source_where_git_made_no_links(make, tmp_path):
    for path in (".typing/dreadfield/engine", "engine/dice.py"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).touch()
    assert (make.typing_folder() / "dreadfield/engine/dice.py").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no process groups to signal")
@pytest.mark.parametrize("send", ["os.killpg(0, 2)", "os.kill(os.getppid(), 15)"])
def test_an_interrupted_command_has_time_to_save_and_its_exit_code_is_passed_on(send):
    stops = [int(signal.SIGINT), int(signal.SIGTERM)]
    command = f"""import os, signal, time
time.sleep(0.2)
signal.pthread_sigmask(signal.SIG_BLOCK, {stops})
{send}
signal.sigwait({stops})
time.sleep(0.4)
raise SystemExit(7)"""
    script = f"import make, sys; make.run(sys.executable, '-c', {command!r})"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, start_new_session=True, timeout=60).returncode == 7
