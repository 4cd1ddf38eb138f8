import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from movegen.jit.language import allocate
from movegen.starting import new_game
from search.base.limits import Limits
from search.base.scores import NO_SCORE
from search.base.settings import Settings
from search.training.shards import read_shard, shards_in
from search.training.targets import SCORE_SCALE
from search.training.xiangqi import dataset
from search.training.xiangqi.checkpoints import read_checkpoint, write_checkpoint
from search.training.xiangqi.model import initial_parameters, parameters_of, quantised, views
from search.training.xiangqi.rounding import with_rounded_output
from search.training.xiangqi.samples import Sample, describe
from search.training.xiangqi.scorer import Scorer
from search.xiangqi.endings import FULL_SCALE, winning_scale
from search.xiangqi.nnue.file import BUILT_IN, NETWORK, networks_named, write_networks
from search.xiangqi.nnue.network import ENDING, MAIN, OUTPUT_SCALE, STAGES, stage_of
from search.xiangqi.worker import XiangqiWorker
from tests.games import random_game

PLAY = "--nodes", 30, "--seed", 5, "--endings", 0.3


def games_in(shard):
    return list(read_shard(shard, "xiangqi"))


def samples_of(games, stage=MAIN):
    """And the order that takes them one after another."""
    samples = []
    for game in games:
        samples.append(Sample(target=0.3))
        describe(game.board, stage, samples[-1])
    found = np.frombuffer(b"".join(map(bytes, samples)), dataset.SAMPLE)
    return found, np.arange(len(found))


def noisy_parameters(seed=1):
    chance, parameters = np.random.default_rng(seed), initial_parameters(seed, 256)
    return {name: v + chance.normal(0, 0.02, v.shape).astype("f") for name, v in parameters.items()}


@pytest.fixture(scope="module")
def games(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    command("train", "play", folder, "--games", 200, *PLAY)
    return folder


def test_self_play_resumes_with_the_same_games(command, games):
    kept, lost = sorted(games.iterdir())
    written, contents = kept.stat().st_mtime_ns, games_in(lost)
    lost.unlink()
    command("train", "play", games, "--games", 200, *PLAY)
    assert (kept.stat().st_mtime_ns, games_in(lost)) == (written, contents)
    assert contents != games_in(kept)
    assert "another" in command("train", "play", games, "--games", 300, status=1).stderr


@pytest.mark.parametrize("length", [0, 5, 30, 2000])
def test_a_truncated_shard_is_played_again(command, games, length):
    shard = games / "000000.games"
    contents = games_in(shard)
    shard.write_bytes(shard.read_bytes()[:length])
    command("train", "play", games, "--games", 200, *PLAY)
    assert games_in(shard) == contents


def test_some_games_start_from_endings(games):
    starts = [game.fen for game in read_shard(games / "000000.games", "xiangqi") if game.fen]
    assert 15 < len(set(starts)) < 45
    assert all(len(new_game(fen).pieces()) <= 16 for fen in starts)


def test_most_games_begin_with_the_given_openings_which_teach_nothing(command, tmp_path):
    line = "a0a1 a9a8 a1d1 a8f8 i0i2 i9i7"
    (tmp_path / "lines.txt").write_text(line)
    play = "train", "play", tmp_path / "games", "--games", 100, "--nodes", 30
    command(*play, "--openings", tmp_path / "lines.txt")
    decode = new_game().decode
    opened = [
        game
        for game in games_in(tmp_path / "games" / "000000.games")
        if " ".join(map(decode, memoryview(game.moves).cast("i")[:6])) == line
    ]
    assert 45 < len(opened) < 75
    assert len({game.moves for game in opened}) > 40
    assert {score for game in opened for score in memoryview(game.scores).cast("h")[:6]} == {
        NO_SCORE
    }
    assert "--openings" in command(*play, status=1).stderr


@pytest.mark.parametrize(("share", "fewest", "most"), [(0.3, 15, 40), (1, 55, 85)])
def test_late_games_branch_off_once_chariots_are_gone(command, tmp_path, share, fewest, most):
    play = "train", "play", tmp_path, "--games", 100, "--nodes", 100
    command(*play, "--late", share)
    decode, usual, parents, with_random_moves = new_game().decode, {}, [], 0
    for number, game in enumerate(games_in(tmp_path / "000000.games")):
        line = list(map(decode, memoryview(game.moves).cast("i")))
        is_scored = [score != NO_SCORE for score in memoryview(game.scores).cast("h")]
        if any(is_scored[:12]):
            usual[number] = line
            continue
        first_scored = is_scored.index(True)
        shared = first_scored - 3  # Its own random moves have no scores either.
        parents += [n for n, earlier in usual.items() if earlier[:shared] == line[:shared]]
        with_random_moves += not all(is_scored[first_scored:])
        start = new_game()
        start.push_all(line[:first_scored])
        assert stage_of(start.board, STAGES) != MAIN
    assert fewest < len(parents) == 100 - len(usual) < most
    assert with_random_moves > len(parents) / 2
    assert max(map(parents.count, parents)) <= 6
    assert {0, 50} <= usual.keys() - set(parents)  # The held-out games.
    assert "--late" in command(*play, status=1).stderr


def test_a_game_with_no_late_stages_refuses_late_games(command, tmp_path):
    play = "train", "play", tmp_path, "--games", 100, "--variant", "janggi", "--late", 0.5
    assert "janggi has no late stages" in command(*play, status=1).stderr


def test_games_that_do_not_fit_memory_are_streamed(games, monkeypatch):
    def read():
        chunks = dataset.Dataset(shards_in([games]), STAGES).chunks(np.random.default_rng(1), 0.7)
        return [chunk["target"].tolist() for chunk, _ in chunks]

    (whole,) = read()
    plies = [sum(g.plies for g in read_shard(path, "xiangqi")) for path in shards_in([games])]
    monkeypatch.setattr(dataset, "CHUNK", max(plies))
    first, second = read()
    assert first + second == whole


def test_the_first_epoch_does_not_look_ahead(command, games, tmp_path):
    def losses(foresight):
        flags = "--foresight", foresight, "--epochs", 2, "--width", 128, "--out", tmp_path / "fit"
        return re.findall(r"Loss ([\d.]+)", command("train", "fit", games, *flags).stdout)

    near, far = losses(0.2), losses(1)
    assert near[0] == far[0] and float(near[1]) < float(far[1])


def test_trust_scales_the_errors_that_are_learnt_and_no_others(command, games, tmp_path):
    fit = "train", "fit", games, "--out", tmp_path / "a", "--only-main", "--epochs", 1, "--rate", 0

    def losses(trust):
        command(*fit, "--start", BUILT_IN, "--trust", trust)
        return read_checkpoint(tmp_path / "a")[1]["losses"][0]

    whole, half = losses(1), losses(0.5)
    assert 0.25 <= half["training"] / whole["training"] < 0.35  # Huber's loss is nearly a square.
    assert half["held_out"] == whole["held_out"]
    assert "needs a --start" in command(*fit, "--trust", 0.5, status=2).stderr


def test_a_tables_results_are_trusted_whatever_the_start_believes():
    samples, order = samples_of([new_game(), new_game()])
    samples = samples.copy()
    samples["score"] = NO_SCORE, 0
    Scorer(initial_parameters(1, 128)).temper_targets(samples, order, 0)
    assert samples["target"] == pytest.approx([0.3, 0.5], abs=0.1)


def test_a_fit_may_add_an_ending_network(command, games, tmp_path):
    write_networks(tmp_path / "main.net", [networks_named("")[MAIN]], {})
    fit = "--start", tmp_path / "main.net", "--only-endings", "--epochs", 2, "--concurrency", 2
    assert "(endings)" in command("train", "fit", games, "--out", tmp_path / "a", *fit).stdout
    (main, ending), _ = read_checkpoint(tmp_path / "a")
    assert bytes(quantised(main)) == bytes(networks_named("")[MAIN]) != bytes(quantised(ending))
    command("train", "export", tmp_path / "a", "--out", tmp_path / "a.net")
    assert len(NETWORK.read(tmp_path / "a.net")[0]["widths"]) == 2


@pytest.mark.parametrize(
    ("flag", "networks", "changed"),
    [
        ("--only-main", 4, [True, False, True, True]),
        ("--only-endings", 4, [False, True, False, False]),
        ("--only-endings", 2, [False, True]),
    ],
)
def test_a_fit_may_leave_some_networks_alone(command, games, tmp_path, flag, networks, changed):
    start = [quantised(noisy_parameters(seed)) for seed in range(networks)]
    write_networks(tmp_path / "start", start, {})
    fit = "train", "fit", games, "--out", tmp_path / "a", "--start", tmp_path / "start", flag
    command(*fit, "--epochs", 2, "--rate", 0.1)
    pairs = zip(map(quantised, read_checkpoint(tmp_path / "a")[0]), start, strict=True)
    assert [bytes(new) != bytes(old) for new, old in pairs] == changed


def test_a_fit_refuses_flags_that_cancel(command, games, tmp_path):
    fit = "train", "fit", games, "--out", tmp_path / "a", "--start", BUILT_IN, "--only-main"
    assert "nothing to fit" in command(*fit, "--only-endings", status=2).stderr
    assert "no use" in command(*fit, "--tablebases", tmp_path, status=2).stderr


def test_an_ending_network_learns_from_tables(command, games, tmp_path, searcher):
    def scores():
        fens = "4k4/9/9/2P6/9/9/9/9/9/3K5 b", "P3k4/9/9/9/9/9/9/9/9/3K5 b"
        return [sum(searcher.evaluate(new_game(fen))) for fen in fens]

    command("tablebase", "build", "KPK", HANXIN_TABLEBASES=str(tmp_path))
    tables = "--tablebases", tmp_path, "--table-positions", 100_000
    command("train", "fit", games, "--out", tmp_path / "a", "--epochs", 6, "--rate", 0.01, *tables)
    command("train", "export", tmp_path / "a", "--out", tmp_path / "a.net")
    searcher.configure(Settings(eval_file=str(tmp_path / "a.net")))
    won, drawn = scores()
    assert won < -400 < -200 < drawn


def picked_from(command, folder, table, picks):
    command("tablebase", "build", table, HANXIN_TABLEBASES=str(folder))
    for smaller in set(folder.glob("*.hxtb")) - {folder / f"{table}.hxtb"}:
        smaller.unlink()
    samples, chance = dataset.Dataset([], STAGES), np.random.default_rng(1)
    samples.add_tables(folder, picks, chance)
    chunk, _ = next(samples.chunks(chance, 0.9))
    return chunk


def test_a_tables_rare_draws_are_picked_more_often_than_their_share(command, tmp_path):
    chunk = picked_from(command, tmp_path, "KPPK", 20_000)
    # Two soldiers nearly always win: of the quiet positions, under 3% are drawn.
    assert 0.1 < np.mean(chunk["target"] == 0.5) < 0.5


@pytest.mark.parametrize(
    ("table", "most_without_guards", "is_given_guards"),
    [("KRK", 900, True), ("KPPK", 400, True), ("KNK", 400, False), ("KCPPK", 850, False)],
)
def test_guards_are_added_only_where_they_leave_the_result(
    command, tmp_path, table, most_without_guards, is_given_guards
):
    chunk = picked_from(command, tmp_path, table, 5_000)
    assert (abs(chunk["material"]).max() > most_without_guards) == is_given_guards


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
    assert NETWORK.read(network)[1] == NETWORK.read(BUILT_IN)[1]

    command("train", "seed", "--out", network)
    assert "it has 0 of 128 lanes" in command(*fit, network, status=1).stderr
    network.write_bytes(BUILT_IN.read_bytes()[:-9])
    assert "a.net is damaged" in command(*fit, network, status=1).stderr


def test_a_header_counts_each_game_once(command, games, tmp_path):
    def header(folder, *start):
        command("train", "fit", folder, "--out", tmp_path / "a", "--epochs", 1, *start)
        command("train", "export", tmp_path / "a", "--out", tmp_path / "a.net")
        return read_checkpoint(tmp_path / "a")[1]

    (tmp_path / "half").mkdir()
    shutil.copy(games / "000000.games", tmp_path / "half")
    half, start = header(tmp_path / "half"), ("--start", tmp_path / "a.net")
    whole, again = header(games, *start), header(games, *start)
    assert half["positions"] == half["samples"] < whole["samples"]
    assert whole["samples"] == whole["positions"] == again["positions"]
    assert half["core_hours"] < whole["core_hours"] < again["core_hours"]


def test_a_widened_network_scores_as_before_and_then_uses_its_new_lanes(
    command, games, tmp_path, searcher
):
    def fitted(name, *flags):
        command("train", "fit", games, "--out", tmp_path / name, "--epochs", 3, *flags)
        command("train", "export", tmp_path / name, "--out", tmp_path / f"{name}.net")
        searcher.configure(Settings(eval_file=str(tmp_path / f"{name}.net")))
        return [searcher.evaluate(game) for game in random_game(4, 40)]

    widen = "--start", tmp_path / "narrow", "--width", 384
    assert fitted("narrow", "--width", 128) == fitted("same", *widen, "--rate", 0)
    fitted("wide", *widen, "--rate", 0.02)
    (network,) = networks_named(str(tmp_path / "wide.net"))
    lanes = views(network)["rows"].T
    assert len({lane.tobytes() for lane in lanes}) > 380  # The pairs have parted.
    assert abs(views(network)["output"]).min(axis=(0, 1))[128:].mean() > 5
    narrow = "--start", tmp_path / "wide", "--width", 256, "--out", tmp_path / "out"
    assert "has 384 lanes" in command("train", "fit", games, *narrow, status=1).stderr


def test_a_checkpoint_that_lacks_a_stage_is_named(command, tmp_path):
    write_checkpoint(tmp_path / "a", [noisy_parameters()] * 3, {})
    export = "train", "export", tmp_path / "a", "--out", tmp_path / "a.net"
    assert "is damaged" in command(*export, status=1).stderr


def test_bad_data_is_named(command, games, tmp_path):
    out = "--out", tmp_path / "out"
    assert "no self-play games" in command("train", "fit", tmp_path, *out, status=1).stderr
    (tmp_path / "000000.games").write_bytes((games / "000000.games").read_bytes()[:-9])
    assert "000000.games is damaged" in command("train", "fit", tmp_path, *out, status=1).stderr


def test_the_quantised_networks_agree_with_the_float_ones():
    stages = [parameters_of(quantised(noisy_parameters(seed))) for seed in range(STAGES)]
    worker = allocate(XiangqiWorker)
    scorers, met = [Scorer(parameters) for parameters in stages], set()
    worker.evaluator.adopt([quantised(parameters) for parameters in stages])
    late = "3ak4/9/4b4/2r1p1n2/9/9/2R1P1N2/9/4A4/4K4 w"
    for seed, fen in enumerate([None, *[late, late.replace("r", "c").replace("R", "C")] * 3]):
        for ply, game in enumerate(random_game(seed, 20, fen)):
            stage, score = stage_of(game.board, STAGES), worker.evaluator.evaluate(game.board, ply)
            if stage == ENDING or winning_scale(game.board, game.side ^ (score < 0)) == FULL_SCALE:
                (expected,) = scorers[stage].scores(*samples_of([game], stage))
                assert score == pytest.approx(expected, abs=2)
                met.add(stage)
    assert met == set(range(STAGES))


def test_a_fit_rounds_its_output_weights_so_that_they_move_scores_little(games):
    samples, _ = next(dataset.Dataset(shards_in([games]), 1).chunks(np.random.default_rng(0), 0.9))
    exact = parameters_of(networks_named("")[MAIN])
    exact["output"] += np.random.default_rng(0).normal(0, 0.005, exact["output"].shape)
    seen, unseen = samples[: len(samples) * 3 // 4], samples[len(samples) * 3 // 4 :]

    def scores(parameters):
        return Scorer(parameters).scores(unseen, np.arange(len(unseen)))

    alone, together = (
        abs(scores(parameters_of(quantised(parameters))) - scores(exact)).mean()
        for parameters in (exact, with_rounded_output(exact, seen))
    )
    assert together < alone / 2


def test_an_outlying_label_pulls_no_harder_unless_it_is_a_tables():
    samples, order = samples_of([new_game()])
    samples, scorer = samples.copy(), Scorer(initial_parameters(1, 128))

    def pull(target, score):
        samples["target"], samples["score"] = target, score
        return scorer.gradient(samples, order)[1]["tempo"].sum()

    assert pull(0, score=0) == pull(0.2, score=0) < pull(0.2, NO_SCORE) < pull(0, NO_SCORE)


def test_a_samples_score_owes_nothing_to_those_before_it():
    scorer, (samples, order) = Scorer(noisy_parameters()), samples_of(random_game(3, 60))
    alone = [scorer.scores(samples, order[[index]])[0] for index in order]
    assert scorer.scores(samples, order) == pytest.approx(alone, abs=0.05)


def test_a_batchs_gradient_matches_finite_differences():
    parameters, batch = noisy_parameters(), samples_of(random_game(10, 31))
    _, gradients = Scorer(parameters).gradient(*batch)

    def loss(changed):
        return Scorer(parameters | changed).loss(*batch)

    for name, gradient in gradients.items():
        step = 2e-3 * gradient / np.linalg.norm(gradient)
        rise = loss({name: parameters[name] + step}) - loss({name: parameters[name] - step})
        slope = 2 * OUTPUT_SCALE / SCORE_SCALE * gradient  # Adam has no use for the factor.
        assert rise == pytest.approx(2 * (slope * step).sum(), rel=0.05), name


def test_a_stage_with_no_held_out_games_says_so(command, tmp_path):
    eight_games = Path(__file__).parents[2] / "stored" / "0.1.0" / "games"
    fit = "--start", BUILT_IN, "--epochs", 1, "--out", tmp_path / "fit"
    printed = command("train", "fit", eight_games, *fit).stdout
    assert "too few games to hold any out (no chariots)" in printed
    assert "nan" not in printed
