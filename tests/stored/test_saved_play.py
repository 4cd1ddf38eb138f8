"""A game against the engine, as each release saved it."""

from pathlib import Path

import pytest

import hanxin


@pytest.mark.parametrize(
    ("release", "moves"), [("0.2.0", "h2e2 b9c7 h0g2 h7e7"), ("0.3.0", "h2e2 h9g7 h0g2 i9h9")]
)
def test_it_goes_on_with_its_rules_level_and_clocks(command, tmp_path, release, moves):
    saved = Path(__file__).with_name(release) / "play.pgn"
    command("play", "--resume", saved, "--save", tmp_path / "game.pgn", stdin="i0h0\n")
    (game,) = hanxin.read_games(tmp_path / "game.pgn")
    assert game.moves[:5] == [*moves.split(), "i0h0"]
    assert (game.tags["Rules"], game.tags["MoveLimit"]) == ("chinese", "50")
    assert "side=red skill=7 depth=2 tc=5400+5 red-ms=541" in game.tags["HanxinPlay"]
