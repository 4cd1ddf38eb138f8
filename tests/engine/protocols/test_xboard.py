"""Real XBoard plays a short game against MaxQi, in each of the three ways it can drive Hanxin."""

import os
import re
import shutil
import subprocess

import pytest

from tests.engine.protocols.gui import executable

PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
NEEDED = ("xboard", "xvfb-run", "xauth", "uci2wb", "maxqi", "timeout")
MISSING = [name for name in NEEDED if not shutil.which(name, path=PATH)]


@pytest.mark.skipif(bool(MISSING), reason=f"not installed: {', '.join(MISSING)}")
@pytest.mark.parametrize("adapter", ["", "uci2wb ", "uci2wb -x "], ids=["cecp", "uci", "ucci"])
def test_a_whole_game(adapter, tmp_path):
    # With no flag to fall, a busy machine cannot decide the game.
    match = (
        "-noGUI -variant xiangqi -scp maxqi -mg 1 -tc 0:02 -inc 0 -autoCallFlag false -xponder "
        "-adjudicateDrawMoves 100 -saveGameFile game.pgn -popupExitMessage false "
        "-saveSettingsOnExit false -debug -nameOfDebugFile traffic.txt"
    )
    xboard = ["xboard", "-fcp", adapter + executable(), "-soundMove", "", *match.split()]
    subprocess.run(
        ["xvfb-run", "-a", "timeout", "240", *xboard],
        cwd=tmp_path,
        env=os.environ | {"PATH": PATH},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
    )
    game = (tmp_path / "game.pgn").read_text()
    assert '[White "Hanxin' in game
    assert re.search(r"\b8\. ", game)
    assert re.search(r"mate|repetition|move rule|long game|material|perpetual|resign", game, re.I)
    assert not re.search(r"forfeit|illegal|invalid|false|exit", game, re.I)
    traffic = (tmp_path / "traffic.txt").read_text()
    complaints = re.findall(r"<first *: ((?:Error|Illegal|tellusererror).*)", traffic)
    # uci2wb itself does not know the commands `white` and `black`.
    assert [line for line in complaints if not line.endswith(("white", "black"))] == []
