"""Installed as a user would install it, and run from another folder, it plays."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*args, **details):
    done = subprocess.run(args, capture_output=True, text=True, timeout=600, **details)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_plays(tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
        [wanted] = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        wanted = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    # Borrow the dependencies. A plain path brings no editable install with it.
    borrowed = [path for path in sys.path if Path(path).name == "site-packages"]
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(borrowed))
    python, hanxin = (Path(paths["scripts"], name) for name in ("python", "hanxin"))
    install = "install", "--no-deps", "--no-build-isolation", "--ignore-installed"
    run(python, "-m", "pip", *install, wanted, cwd=tmp_path)

    assert run(python, "-c", "import search; print(search)", cwd=tmp_path).count(str(tmp_path))
    script = "ucci\nposition startpos\ngo depth 3\nsetoption usebook false\ngo depth 6\n"
    output = run(hanxin, input=script, cwd=tmp_path)
    assert "book move" in output
    assert output.count("bestmove") == 2
    assert "info depth 6" in output
