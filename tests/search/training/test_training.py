import ctypes

import numpy as np
import pytest

from movegen.games import new_game
from movegen.jit.language import allocate
from search.limits import Limits
from search.settings import Settings
from search.training.shards import read_shard, shards_in
from search.training.xiangqi import dataset
from search.training.xiangqi.checkpoints import read_checkpoint
from search.training.xiangqi.gradients import FitState, FloatNetwork, backward, forward
from search.training.xiangqi.model import fold, initial_parameters, quantised, unfold
from search.training.xiangqi.samples import Sample, describe
from search.xiangqi.endings import FULL_SCALE, winning_scale
from search.xiangqi.nnue.file import BUILT_IN, NETWORK, networks_named
from search.xiangqi.nnue.network import ENDING, MAIN, OUTPUT_SCALE, STAGES, stage_of
from search.xiangqi.worker import XiangqiWorker
from tests.games import random_game

PLAY = "--nodes", 30, "--seed", 5, "--endings", 0.3


def sample_of(game, stage=MAIN):
    sample = Sample()
    describe(game.board, stage, sample)
    return sample


def fit_state(parameters):
    state = allocate(FitState)
    state.weights = ctypes.pointer(FloatNetwork())
    unfold(parameters, state.weights[0])
    return state


def noisy_parameters(seed=1):
    chance, parameters = np.random.default_rng(seed), initial_parameters(seed)
    return {name: v + chance.normal(0, 0.02, v.shape).astype("f") for name, v in parameters.items()}


@pytest.fixture(scope="module")
def games(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    command("train", "play", folder, "--games", 200, *PLAY)
    return folder


def test_self_play_resumes_with_the_same_games(command, games):
    kept, lost = sorted(games.iterdir())
    written, contents = kept.stat().st_mtime_ns, lost.read_bytes()
    lost.unlink()
    command("train", "play", games, "--games", 200, *PLAY)
    assert (kept.stat().st_mtime_ns, lost.read_bytes()) == (written, contents)
    assert contents != kept.read_bytes()
    assert "another" in command("train", "play", games, "--games", 300, status=1).stderr


@pytest.mark.parametrize("length", [0, 5, 30, 2000])
def test_a_truncated_shard_is_played_again(command, games, length):
    shard = games / "000000.games"
    contents = shard.read_bytes()
    shard.write_bytes(contents[:length])
    command("train", "play", games, "--games", 200, *PLAY)
    assert shard.read_bytes() == contents


def test_some_games_start_from_endings(games):
    starts = [game.fen for game in read_shard(games / "000000.games", "xiangqi") if game.fen]
    assert 15 < len(set(starts)) < 45
    assert all(len(new_game(fen).pieces()) <= 16 for fen in starts)


def test_games_that_do_not_fit_memory_are_streamed(games, monkeypatch):
    def read():
        chunks = dataset.Dataset(shards_in([games]), 0.7, STAGES).chunks(np.random.default_rng(1))
        return [chunk["target"].tolist() for chunk, _ in chunks]

    (whole,) = read()
    plies = [sum(g.plies for g in read_shard(path, "xiangqi")) for path in shards_in([games])]
    monkeypatch.setattr(dataset, "CHUNK", max(plies))
    first, second = read()
    assert first + second == whole


def test_a_fit_may_add_an_ending_network(command, games, tmp_path):
    fit = "--start", BUILT_IN, "--only-endings", "--epochs", 2, "--concurrency", 2
    assert "(endings)" in command("train", "fit", games, "--out", tmp_path / "a", *fit).stdout
    (main, ending), _ = read_checkpoint(tmp_path / "a")
    assert bytes(quantised(main)) == bytes(networks_named("")[MAIN]) != bytes(quantised(ending))
    command("train", "export", tmp_path / "a", "--out", tmp_path / "a.net")
    assert NETWORK.read(tmp_path / "a.net")[0]["networks"] == 2


def test_a_fit_may_leave_the_ending_network_alone(command, games, tmp_path):
    fit = "train", "fit", games, "--out", tmp_path / "a", "--start", BUILT_IN, "--only-main"
    command(*fit, "--epochs", 2, "--rate", 0.1)
    stages, _ = read_checkpoint(tmp_path / "a")
    pairs = zip(map(quantised, stages), networks_named(""), strict=True)
    assert [bytes(new) == bytes(old) for new, old in pairs] == [False, True]
    assert "nothing to fit" in command(*fit, "--only-endings", status=2).stderr
    assert "no use" in command(*fit, "--tablebases", tmp_path, status=2).stderr


def test_an_ending_network_learns_from_tables(command, games, tmp_path, searcher):
    def scores():
        fens = "4k4/9/9/2P6/9/9/9/9/9/3K5 b", "P3k4/9/9/9/9/9/9/9/9/3K5 b"
        return [sum(searcher.evaluate(new_game(fen))) for fen in fens]

    command("tablebase", "build", "KPK", HANXIN_TABLEBASES=str(tmp_path))
    tables = "--tablebases", tmp_path, "--table-positions", 100_000
    command("train", "fit", games, "--out", tmp_path / "a", "--epochs", 4, "--rate", 0.01, *tables)
    command("train", "export", tmp_path / "a", "--out", tmp_path / "a.net")
    searcher.configure(Settings(eval_file=str(tmp_path / "a.net")))
    won, drawn = scores()
    assert won < -400 < -200 < drawn


def test_a_tables_rare_draws_are_picked_more_often_than_their_share(command, tmp_path):
    command("tablebase", "build", "KPPK", HANXIN_TABLEBASES=str(tmp_path))
    for smaller in set(tmp_path.glob("*.hxtb")) - {tmp_path / "KPPK.hxtb"}:
        smaller.unlink()
    samples, chance = dataset.Dataset([], 0.9, STAGES), np.random.default_rng(1)
    samples.add_tables(tmp_path, 20_000, chance)
    chunk, _ = next(samples.chunks(chance))
    # Two soldiers nearly always win: of the quiet positions, under 3% are drawn.
    assert 0.1 < np.mean(chunk["target"] == 0.5) < 0.5


def test_from_games_to_a_network_that_plays(command, games, tmp_path, searcher):
    checkpoint, network = tmp_path / "a.checkpoint", tmp_path / "a.net"
    lines = command("train", "fit", games, "--out", checkpoint, "--epochs", 20).stdout.splitlines()
    losses = [float(line.split()[1].rstrip(",")) for line in lines[1:]]
    assert losses[-1] < 0.8 * losses[0]
    assert read_checkpoint(checkpoint)[1]["games"] == 200
    command("train", "export", checkpoint, "--out", network)

    built_in = searcher.search(new_game(), Limits(depth=6)).lines[0]
    searcher.configure(Settings(eval_file=str(network)))
    assert searcher.search(new_game(), Limits(depth=6)).lines[0].nodes != built_in.nodes
    assert "Even money at" in command("train", "chances", games).stdout


def test_a_fit_goes_on_from_a_network(command, games, tmp_path):
    fit, network = ("train", "fit", games, "--out", tmp_path / "a", "--start"), tmp_path / "a.net"
    command(*fit, BUILT_IN, "--epochs", 1, "--rate", 0)
    command("train", "export", tmp_path / "a", "--out", network)
    (facts, weights), (old_facts, old_weights) = NETWORK.read(network), NETWORK.read(BUILT_IN)
    assert (weights, facts["recipe"]["start"]) == (old_weights, old_facts["recipe"])

    command("train", "seed", "--out", network)
    assert "it has 0 of 128 lanes" in command(*fit, network, status=1).stderr
    network.write_bytes(BUILT_IN.read_bytes()[:-9])
    assert "a.net is damaged" in command(*fit, network, status=1).stderr


def test_bad_data_is_named(command, games, tmp_path):
    out = "--out", tmp_path / "out"
    assert "no self-play games" in command("train", "fit", tmp_path, *out, status=1).stderr
    (tmp_path / "000000.games").write_bytes((games / "000000.games").read_bytes()[:-9])
    assert "000000.games is damaged" in command("train", "fit", tmp_path, *out, status=1).stderr


def test_the_quantised_networks_agree_with_the_float_ones():
    stages, worker = [noisy_parameters(1), noisy_parameters(2)], allocate(XiangqiWorker)
    states, met = [fit_state(parameters) for parameters in stages], set()
    worker.evaluator.adopt([quantised(parameters) for parameters in stages])
    for seed, fen in enumerate([None, *["3ak4/9/4b4/2r1p1n2/9/9/2R1P1N2/9/4A4/4K4 w"] * 4]):
        for ply, game in enumerate(random_game(seed, 20, fen)):
            stage, score = stage_of(game.board, STAGES), worker.evaluator.evaluate(game.board, ply)
            if stage == ENDING or winning_scale(game.board, game.side ^ (score < 0)) == FULL_SCALE:
                sample = sample_of(game, stage)
                expected = sample.material + OUTPUT_SCALE * forward(states[stage], sample)
                assert score == pytest.approx(expected, abs=12)
                met.add(stage)
    assert met == {MAIN, ENDING}


def test_gradients_match_finite_differences():
    parameters = noisy_parameters()
    state = fit_state(parameters)
    *_, game = random_game(10, 31)
    sample = sample_of(game)

    def output(changed):
        unfold(parameters | changed, state.weights[0])
        return forward(state, sample)

    output({})
    backward(state, sample, 1.0)
    for name, gradient in fold(state.gradient).items():
        step = 1e-3 * gradient / np.linalg.norm(gradient)
        rise = output({name: parameters[name] + step}) - output({name: parameters[name] - step})
        assert rise == pytest.approx(2 * (gradient * step).sum(), rel=0.05), name
