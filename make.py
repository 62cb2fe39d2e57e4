"""Set up `.venv` and do a task in it, on any system, with nothing but Python. The Makefile calls this.

python make.py train [OPTIONS]    train for five minutes; the options are those of `dreadfield train`
python make.py test               ruff, mypy, the manual's build and pytest
python make.py manual             build the manual as a site, in build/manual
python make.py playthroughs       write the playthroughs in tests/, and the generated pages of docs/, anew
"""

# An older Python must get as far as being told that it is too old.
from __future__ import annotations

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
GENERATED_PAGES = {
    "dreadfield.engine.text.reference": "docs/rules/reference.md",
    "dreadfield.engine.scenario.schema.json_schema": "docs/scenario.schema.json",
}


def run(*command: str | Path, **variables: str) -> None:
    """A failure ends this script too. Ctrl-C reaches the command by itself, which may need time to save its work."""
    print(*command, file=sys.stderr, flush=True)
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    process = subprocess.Popen(command, cwd=ROOT, env=os.environ | variables)
    if process.wait():
        sys.exit(process.returncode if process.returncode > 0 else 128 - process.returncode)


def check_python(project: str) -> None:
    bounds = re.search(r'requires-python = ">=3\.(\d+),<3\.(\d+)"', project)
    assert bounds
    first, last = int(bounds[1]), int(bounds[2]) - 1
    if not (3, first) <= sys.version_info[:2] <= (3, last):
        sys.exit(f"Dreadfield needs Python 3.{first} to 3.{last}, and this is {sys.version.split()[0]}.")


def set_up(requirement: str) -> None:
    """Install, unless it has been done since the requirements last changed. A `.venv` of the user's making is kept."""
    project, constraints = ((ROOT / name).read_text("utf-8") for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256((requirement + project + constraints).encode()).hexdigest()[:12]}"
    if stamp.exists():
        return
    if not PYTHON.exists():
        check_python(project)
        run(sys.executable, "-m", "venv", "--without-pip", VENV)
    if not any(PYTHON.parent.glob("pip*")):
        run(PYTHON, "-m", "ensurepip")
    if sys.platform == "linux" and not any(VENV.glob("lib/*/site-packages/torch")):
        print("PyTorch may bring several GB of CUDA libraries. README.md says how to do without.", file=sys.stderr)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", requirement)
    run(
        PYTHON, "-m", "compileall", "-q", *(path.parent for path in ROOT.glob("*/py.typed"))
    )  # As pip does for the rest.
    stamp.touch()


def train(*options: str) -> None:
    set_up(".")
    named = any(option.partition("=")[0] == "--out" for option in options)
    out = () if named else ("--out", time.strftime("runs/%Y%m%d-%H%M%S"))
    run(PYTHON.with_name("dreadfield"), "train", *out, *options)


def typing_folder() -> Path:
    """Where mypy finds the source as one package. On Windows, git checks links out as text, so there it gets a copy."""
    links, copy = list((ROOT / ".typing" / "dreadfield").iterdir()), ROOT / "build" / "typing"
    if all(link.is_dir() for link in links):
        return ROOT / ".typing"
    shutil.rmtree(copy, ignore_errors=True)
    for link in links:
        shutil.copytree(ROOT / link.name, copy / "dreadfield" / link.name)
    return copy


def manual() -> None:
    set_up(".[dev]")
    run(PYTHON, "-m", "mkdocs", "build", MYPYPATH=str(typing_folder()), NO_MKDOCS_2_WARNING="1")


def test() -> None:
    set_up(".[dev]")
    run(PYTHON, "-m", "ruff", "check", ".")
    run(PYTHON, "-m", "ruff", "format", "--check", ".")
    strict = os.environ | {"PYTHONWARNINGS": "error"}  # A user would see each warning of Numba's.
    with subprocess.Popen([PYTHON.with_name("dreadfield"), "compile"], cwd=ROOT, env=strict) as compiling:
        run(PYTHON.with_name("mypy"), MYPYPATH=str(typing_folder()))  # On the core that compiling leaves idle.
        manual()
    if compiling.returncode:
        sys.exit(compiling.returncode)
    pytest = PYTHON.with_name("pytest"), "-q", "-n", "2"
    run(*pytest, "--dist", "loadfile", OMP_NUM_THREADS="1", PYTHONUTF8="1")
    run(*pytest, "tests/engine/rules", NUMBA_DISABLE_JIT="1", PYTHONUTF8="1")


def playthroughs() -> None:
    set_up(".[dev]")
    run(PYTHON, "tests/test_playthroughs.py", PYTHONUTF8="1")
    run(PYTHON, "-m", "dreadfield.envs.reference", "docs/environment.md", "docs/observations.md")
    for module, page in GENERATED_PAGES.items():
        text = subprocess.check_output([PYTHON, "-X", "utf8", "-m", module], encoding="utf-8")
        (ROOT / page).write_text(text, "utf-8")


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["train"]:
        train(*arguments[1:])
    elif arguments == ["test"]:
        test()
    elif arguments == ["manual"]:
        manual()
    elif arguments == ["playthroughs"]:
        playthroughs()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
