import importlib
import os
import sys

import pytest

from dreadfield.cli.main import main

# Keeps Ray on loopback. It reads this as it is imported, which TorchRL does too.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs a command line in an empty folder, and gives its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["dreadfield", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def write_module(monkeypatch, tmp_path):
    """Writes a user's module. Each write also forgets those imported so far, as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = set()

    def forget():
        for name in names:
            sys.modules.pop(name, None)
        importlib.invalidate_caches()

    def write_module(name, source):
        names.add(name)
        (tmp_path / f"{name}.py").write_text(source)
        forget()

    write_module.forget = forget
    yield write_module
    forget()
