SHORT = ("--depth", 1, "--max-moves", 8)
BLACK_TO_MOVE = "r1bakabnr/9/1cn4c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C1N2/9/RNBAKAB1R b - - 3 2"


def test_hanxin_means_this_install(arena):
    engines = "hanxin", "hanxin-fairy", "hanxin protocol=ucci", "hanxin protocol=cecp"
    _, summary = arena.play(*engines, *SHORT, "--gauntlet", "--games", 1, "--rules", "chesmayne")
    assert [e["protocol"] for e in summary["engines"]] == ["uci0", "uci1", "ucci", "cecp"]
    assert summary["endings"] == {"adjudicated-length": 3}


def test_debians_engines_play_from_move_lines_and_fens(arena, debian):
    names = "maxqi", "sjaakii", "hoixiangqi", "fairy-stockfish"
    engines = [debian(name) for name in names]
    engines += [f"{engines[-1]} protocol=ucci", f"{engines[-1]} protocol=cecp"]
    openings = arena.folder / "openings.txt"
    red_to_move = "3akab2/9/4b1n2/p3p3p/2r6/6R2/P3P3P/2N1B4/4A4/2BAK4 w - - 0 20"
    openings.write_text(f"h2e2 h9g7 h0g2\n{BLACK_TO_MOVE}\n{red_to_move} moves g4g5\n")
    limits = ("--depth", 1, "--max-moves", 8, "--option", "Hash=1")
    _, summary = arena.play(*engines, *limits, "--gauntlet", "--games", 6, "--openings", openings)
    assert summary["games"] == 30
    assert [engine["faults"] for engine in summary["engines"]] == [{}] * 6
