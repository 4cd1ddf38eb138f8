"""The saved settings: kept, obeyed, overruled by flags, and ignored by what programs read."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from engine.commands.group import hanxin
from engine.commands.localised import choose_language
from engine.commands.terminal_options import source_of

STORED = Path(__file__).parents[2] / "stored" / "0.2.0" / "settings.toml"
CHASE = "--fen", "5k3/9/1c7/9/9/R8/9/9/9/3K5 w", "--moves", "a4b4 b7a7 b4a4 a7b7 " * 2


@pytest.fixture
def file(tmp_path, monkeypatch):
    path = tmp_path / "new" / "settings.toml"
    monkeypatch.setenv("HANXIN_CONFIG", str(path))
    return path


def run(*args, status=0):
    done = CliRunner().invoke(hanxin, args, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def saved():
    fields = json.loads(run("config", "--json").stdout)
    return {name: value for name, value in fields.items() if value and name != "file"}


def test_a_setting_is_saved_replaced_and_forgotten_and_other_lines_stay(file):
    run("config", "threads", "2")
    file.write_bytes(file.read_bytes() + "# 家里的电脑\n".encode("gbk"))
    run("config", "rules", "ＳｋｙRule")
    run("config", "threads=3")
    assert saved() == {"rules": "online", "threads": 3}
    run("config", "threads", "--unset")
    assert file.read_text("gbk") == 'version = 1\n# 家里的电脑\nrules = "online"\n'


@pytest.mark.parametrize("words", ["threads 0", "hash lots", "language xx", "colour red", "colour"])
def test_a_bad_value_is_refused_and_nothing_is_written(file, words):
    assert words.split()[0] in run("config", *words.split(), status=2).stderr
    assert not file.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_released_file_opens_however_an_editor_saves_it(file, encoding):
    file.parent.mkdir()
    file.write_text(STORED.read_text(), encoding, newline="\r\n")
    expected = {"language": "zh-TW", "notation": "wxf", "rules": "chinese", "threads": 2}
    assert saved() == expected | {"hash": 32}


def test_a_released_file_keeps_its_engine(monkeypatch):
    monkeypatch.setenv("HANXIN_CONFIG", str(STORED.parents[1] / "0.3.0" / "settings.toml"))
    assert saved() == {"language": "zh-CN", "engine": "hanxin option.Hash=8", "threads": 2}


@pytest.mark.parametrize(
    "entry",
    ["threads = 999", "notation = wxf", "thread = 2", "hash = 8", "[hanxin]", "threads = [1,"],
)
def test_a_bad_entry_is_named_with_its_line_and_the_others_hold(file, entry):
    file.parent.mkdir()
    file.write_text(f'hash = 16\n\n{entry}\nrules = "none"\n')
    assert f"{file}, line 3: " in run("config", status=1).stderr
    done = run("judge", *CHASE)
    assert "line 3: " in done.stderr and done.stdout.startswith("1/2-1/2")


def test_a_newer_file_is_refused_and_left_alone(file):
    file.parent.mkdir()
    file.write_text("version = 2\n")
    assert "needs a newer Hanxin" in run("config", "hash", "8", status=1).stderr
    assert file.read_text() == "version = 2\n"


def test_flags_and_a_games_own_rules_win_and_json_ignores_the_file(file, tmp_path):
    run("config", "rules", "none")
    run("config", "notation", "wxf")
    assert "R9=8" in run("judge", *CHASE).stdout
    flagged = run("judge", *CHASE, "--rules", "wxf", "--notation", "iccs").stdout
    assert flagged.startswith("0-1") and "A4-B4" in flagged
    (game := tmp_path / "game.pgn").write_text(f'[Rules "wxf"]\n[FEN "{CHASE[1]}"]\n\n{CHASE[3]} *')
    assert run("judge", str(game)).stdout.startswith("0-1")
    assert json.loads(run("judge", *CHASE, "--json").stdout)["result"] == "0-1"


@pytest.mark.parametrize(
    ("rules", "variant", "tag"),
    [
        ("chinese", "xiangqi", "chinese"),
        ("chinese", "janggi", None),
        ("janggimodern", "janggi", "janggimodern"),
        ("janggimodern", "xiangqi", None),
    ],
)
def test_a_saved_rule_set_is_for_its_own_game_alone(file, rules, variant, tag):
    run("config", "rules", rules)
    with choose_language([], "analyse"):
        assert source_of(variant=variant).first().record.tags.get("Rules") == tag


@pytest.mark.parametrize(
    ("line", "sizes"),
    [("analyse", (2, 32)), ("play --hash 8", (2, 8)), ("analyse --json", (1, 64))],
)
def test_threads_and_hash_reach_the_terminal(monkeypatch, line, sizes):
    monkeypatch.setenv("HANXIN_CONFIG", str(STORED))
    name, *args = line.split()
    with choose_language(args, name):
        flags = hanxin.get_command(None, name).make_context(name, args).params
    assert (flags["threads"], flags["hash_mb"]) == sizes


def test_a_refusal_that_comes_from_a_setting_names_it(file):
    problem = "4k4/9/9/9/9/p8/9/9/1R7/2RK5 w"
    run("config", "rules", "online")
    for command in ["solve"], ["analyse", "--mate", "2"]:
        assert "hanxin config rules --unset" in run(*command, problem, status=1).stderr
        assert "saved" not in run(*command, problem, "--rules", "online", status=1).stderr
