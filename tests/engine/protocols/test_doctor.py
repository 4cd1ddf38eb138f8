import json
import os
import subprocess

from engine.commands.doctor import Trial, fault_in
from tests.engine.protocols.gui import PATIENCE, executable


def doctor(*flags, **details):
    command = [executable(), "doctor", *flags]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **details)


def test_it_names_this_install_and_passes_every_trial(tmp_path):
    done = doctor("--json", cwd=tmp_path)
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert report["executable"] == executable()
    assert report["fairy_executable"] == executable("hanxin-fairy")
    assert report["tests"] == dict.fromkeys(["rules", "UCCI", "UCI", "CECP", "Fairy"], "ok")


def test_a_cache_that_cannot_be_written_fails_with_the_cure(tmp_path):
    (tmp_path / "file").touch()
    done = doctor(env=os.environ | {"HANXIN_CACHE": str(tmp_path / "file" / "cache")})
    assert done.returncode == 1
    assert executable() in done.stdout
    assert "not compiled yet, cannot be written" in done.stdout
    assert "set HANXIN_CACHE" in done.stdout


def test_a_wrong_answer_or_a_missing_executable_is_a_fault():
    trial = Trial("greeting", "hanxin", "uci", "ucciok")
    assert fault_in(trial, executable()) == "expected 'ucciok', but it ended with 'uciok'"
    assert fault_in(trial, None) == "hanxin is not installed"
