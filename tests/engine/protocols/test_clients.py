"""The habits of named clients, each played against the installed executable."""

import re

from tests.engine.protocols.gui import (
    BLACK_IS_LOST,
    ONLY_E8F9,
    START,
    after,
    legal_moves,
    run_script,
)

BOARD = START.split()[0]
XBOARD_BOARD = "rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR"


def notes(gui):
    return [line for line in gui.seen if line.startswith(("info string", "info message"))]


def test_ucci_league_runner(launch):
    """It never sends isready, bans repetitions, stops at flag fall and waits for bye."""
    gui = launch()
    gui.send("ucci")
    assert "option usemillisec type check default true" in gui.until("ucciok")
    gui.send(*(f"setoption {x}" for x in ("promotion false", "ponder false", "usemillisec true")))
    *banned, allowed = legal_moves("h2e2")
    gui.send(
        "setoption newgame", f"position fen {START} moves h2e2", "banmoves " + " ".join(banned)
    )
    assert gui.best("go time 900000 increment 0 opptime 900000 oppincrement 0", "stop") == allowed
    gui.send("quit")
    assert gui.rest()[-1] == "bye"


def test_xqwizard(launch):
    """It sends the standard's options, old and new, whether they are listed or not."""
    gui = launch()
    settings = (
        "batch off,debug off,ponder on,usebook off,useegtb on,egtbpaths C:\\egtb;D:\\x,"
        "evalapi EVALUATE.DLL,hashsize 0,threads 0,idle none,pruning large,knowledge large,"
        "randomness none,style normal,repetition asianrule,drawmoves 60,selectivity small,loadbook"
    )
    gui.tell("ucci", *(f"setoption {setting}" for setting in settings.split(",")))
    assert gui.best(f"position fen {START} moves h2e2", "go depth 3") in legal_moves("h2e2")
    assert notes(gui) == []


def test_tchess_probes_with_both_handshakes_from_any_folder(launch, tmp_path):
    gui = launch(cwd=tmp_path)
    gui.send("uci")
    listed = [line for line in gui.until("uciok") if line.startswith("option")]
    assert listed
    for line in listed:
        assert len(re.split("name|type|default", line)) == (3 if "button" in line else 4)
        assert "UCI_Variant" not in line
    gui.send("ucci")
    assert gui.until("ucciok")[0].startswith("id name Hanxin")


def test_tchess_plays_ucci_with_ucis_words(launch):
    gui = launch()
    gui.tell("ucci", "setoption Threads 1", "setoption Hash 32", "setoption usebook false")
    assert gui.think("stop") == ["nobestmove"]
    *infos, answer = gui.think(f"position fen {BOARD} w - - 0 1 moves h2e2", "go movetime 100")
    assert {"nps", "depth", "score", "time", "pv"} <= set(infos[-1].split())
    assert after("bestmove", answer) in legal_moves("h2e2")
    assert notes(gui) == []
    # It takes any line with this word in it for the answer.
    assert not any("bestmove" in line for line in gui.tell("bestmove", "setoption bestmove 1"))


def test_gmchess(launch):
    """It sends stray spaces and a bare `go draw`, and obeys two words wherever they stand."""
    gui = launch()
    gui.tell("ucci ", "setoption  usebook  false ", "setoption resign true", "draw")
    assert gui.best(f"position  fen {START}  moves  h2e2 ", "go  depth 2 ") in legal_moves("h2e2")
    assert not any("draw" in line or "resign" in line for line in gui.seen)
    assert gui.think(f"position fen {BLACK_IS_LOST}", "go draw")[-1].endswith(" draw")


def test_uci2wb_reorders_the_clock_and_never_sets_its_unit(ucci, searches):
    position = f"position fen {XBOARD_BOARD} b 0 1 moves"
    for go in (
        "go time 900 opptime 500 oppincrement 30 increment 20",
        "go time 200 opptime 200 movetime 170",
    ):
        assert ucci.best(position, go) in legal_moves(fen=f"{BOARD} b")
    clock, fixed = (limits for _, limits, _ in searches)
    assert (clock.time, clock.increment) == (900, 20)
    assert (fixed.movetime, fixed.moves_to_go) == (170, 1)


def test_cchess():
    """It ends lines with CRLF, sets options the UCI way and reads only `info depth` lines."""
    script = ["ucci", "setoption name multipv value 2", "setoption name usebook value false"]
    script += [f"position fen {BOARD} w", "go depth 2"]
    lines = run_script("\r\n".join(script) + "\r\n")
    *infos, answer = lines[lines.index("ucciok") + 1 :]
    assert all(info.startswith("info depth") for info in infos)
    assert [after("multipv", info) for info in infos[-2:]] == ["1", "2"]
    assert after("bestmove", answer) in legal_moves()


def test_cyclone_guis_leave_out_the_word_position(launch):
    gui = launch()
    assert gui.best("uci", f"fen {START} moves h2e2", "go depth 2") in legal_moves("h2e2")
    assert gui.best("startpos moves h2e2 h9g7", "go depth 2") in legal_moves("h2e2 h9g7")
    assert gui.tell("ucicyclone") == []


def test_liground_sets_the_variant_unasked(launch):
    gui = launch()
    gui.tell("uci", "setoption name UCI_Variant value xiangqi", "setoption UCI_AnalyseMode true")
    assert gui.best(f"position fen {ONLY_E8F9}", "go infinite", "stop") == "e9f10"
    assert notes(gui) == []


def test_variantfishtest_and_cute_chess_need_the_variant_listed(launch):
    gui = launch("hanxin-fairy")
    [variant] = [line for line in gui.tell("uci") if "Variant" in line]
    assert variant.startswith("option name UCI_Variant type combo default xiangqi var xiangqi")
    *_, info, answer = gui.think(f"position fen {ONLY_E8F9} moves ", "go wtime 900 btime 900")
    assert " score " in info
    assert after("bestmove", answer) == "e9f10"
    # uci2wb and TCHESS set what is listed, and still count from 0.
    gui.send("setoption name UCI_Variant value xiangqi", "position startpos moves h2e2")
    assert gui.best(f"position fen {ONLY_E8F9}", "go depth 1") == "e8f9"


def test_xboard(launch):
    gui = launch()
    gui.send("xboard", "protover 2")
    features = " ".join(gui.until("feature done=1")).split()
    assert {"setboard=1", "usermove=1", "ping=1", "analyze=1", "sigint=0"} <= set(features)
    opening = "accepted myname,rejected nps,memory 68,new,random,variant xiangqi,level 0 0:03 0.1"
    opening += ",post,hard,easy,computer,name MaxQi,force"
    assert gui.ping(*opening.split(","), f"setboard {XBOARD_BOARD} w 0 1") == []
    answer = gui.ping("usermove h2e2", "time 100", "otim 300", "go")[-1]
    assert after("move", answer) in legal_moves("h2e2")
