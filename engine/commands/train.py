"""`hanxin train`: self-play games, a fit to them, and an evaluation file."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import reduce
from pathlib import Path
from typing import Any

import click

from engine.commands import options
from engine.commands.localised import UsageError, echo
from engine.commands.warmup import load_with_progress
from engine.language import worded
from engine.matches.statistics import estimate
from engine.system.executors import Executor, open_executor
from engine.system.outputs import Kind, check_output
from engine.training.fitting import fit_with_progress
from engine.training.games import play_games
from engine.training.loop import GenerationPlan, TrainingLoop
from movegen.games import XIANGQI
from movegen.messages import Message
from search.base.storage import WEIGHTS
from search.games import code_for
from search.training.selfplay import Recipe
from search.training.shards import shards_in
from search.training.summary import Mean, summarise
from search.training.trainer import FitOptions, trainer_for
from search.xiangqi.nnue.file import NETWORK
from search.xiangqi.nnue.network import WIDTHS

PATH = click.Path(path_type=Path)
SHARE = click.FloatRange(0, 1)
NODES = click.IntRange(1, 10**9)
MOST_FIT_THREADS = 8  # A batch is too small to share among more.
# For a trained start.
LOOP_FIT = FitOptions(epochs=5, rate=0.0001, decay=0.5, foresight=0.95, trust=0.3)


def together(*decorators: Callable[[options.F], options.F]) -> Callable[[options.F], options.F]:
    return lambda function: reduce(lambda f, decorate: decorate(f), reversed(decorators), function)


def with_default(
    flag: str, kind: Any, default: object, text: str = ""
) -> Callable[[options.F], options.F]:
    return click.option(flag, type=kind, default=default, show_default=True, help=text)


def fit_options(usual: FitOptions) -> Callable[[options.F], options.F]:
    return together(
        with_default("--epochs", click.IntRange(1), usual.epochs),
        with_default("--rate", SHARE, usual.rate),
        with_default("--decay", click.FloatRange(0, 100), usual.decay),
        with_default(
            "--foresight",
            SHARE,
            usual.foresight,
            "What to learn: from 0, each position's own score, to 1, the game's result.",
        ),
        with_default(
            "--trust",
            SHARE,
            usual.trust,
            "Whom to believe: from 0, the first network, to 1, the games.",
        ),
        click.option(
            "--width",
            type=click.Choice(WIDTHS),
            help="The lanes of each network that is fitted.  [default: the start's, or 512]",
        ),
        click.option(
            "--only-endings",
            is_flag=True,
            help="Fit only the network for endings, and add one if there is none.",
        ),
        click.option("--only-main", is_flag=True, help="Leave the network for endings as it is."),
        with_default(
            "--table-positions", click.IntRange(1, 10**10), usual.table_positions, "An epoch."
        ),
    )


tables_option = click.option(
    "--tablebases",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    callback=lambda _context, _option, folder: folder or "",
    help="Endgame tables, to settle games and to teach the ending network.",
)
seed_option = with_default("--seed", click.IntRange(0), 1)
play_options = together(
    with_default("--nodes", NODES, 1000, "A move."),
    with_default("--endings", SHARE, 0, "The share of games that start from a random ending."),
    with_default(
        "--late", SHARE, 0, "The share of the other games that start late in an earlier one."
    ),
    click.option(
        "--openings",
        type=click.Path(exists=True, dir_okay=False),
        callback=lambda _context, _option, file: file or "",
        help="Games or lines, whose first moves start most games.",
    ),
    tables_option,
    seed_option,
    options.variant_option,
    click.option("--concurrency", type=click.IntRange(1), help="Games at once."),
    click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster."),
)


def chosen_fit(choices: dict[str, Any]) -> FitOptions:
    chosen = FitOptions(*(choices[name] for name in FitOptions._fields))
    if chosen.only_main and chosen.only_endings:
        raise UsageError(Message("--only-main and --only-endings leave nothing to fit"))
    return chosen


def executor_for(variant: str, concurrency: int | None, scheduler: str | None) -> closing[Executor]:
    if not scheduler:
        load_with_progress([code_for(variant)])
    return open_executor(concurrency, scheduler, lambda note: echo(note, err=True))


@click.group("train")
def command() -> None:
    """Train an evaluation: `play` games, `fit` to them, `export` the network; or `loop`."""
    # Its threads only fight over the small matrices that the fit multiplies.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@command.command()
@click.argument("folder", type=PATH)
@click.option("--games", type=click.IntRange(1), required=True, help="Rounded up to hundreds.")
@click.option(
    "--eval-file", default="", help="The network that plays.  [default: the built-in one]"
)
@play_options
def play(
    folder: Path,
    games: int,
    eval_file: str,
    concurrency: int | None,
    scheduler: str | None,
    **choices: Any,
) -> None:
    """Play self-play games into FOLDER. Run it again to resume, or to add more."""
    recipe = Recipe(eval_file=eval_file and str(Path(eval_file).absolute()), **choices)
    with executor_for(recipe.variant, concurrency, scheduler) as executor:
        play_games(executor, folder, recipe, games)


@command.command()
@click.argument("folders", type=PATH, nargs=-1, required=True)
@options.out_option("The checkpoint to write.")
@click.option("--start", type=PATH, help="A checkpoint or a network to go on from.")
@fit_options(FitOptions())
@tables_option
@seed_option
@options.variant_option
@with_default("--concurrency", click.IntRange(1, MOST_FIT_THREADS), 1, "Threads.")
def fit(
    folders: tuple[Path, ...], out: Path, start: Path | None, variant: str, **choices: Any
) -> None:
    """Fit a network to the games in FOLDERS. The checkpoint is written after every epoch.

    For a variant, --out and --start are weights files that the option EvalFile takes as they are,
    and of the other choices only --foresight applies.
    """
    from search.training.xiangqi.checkpoints import CHECKPOINT  # Late, since it loads numpy.

    check_output(out, Kind.of(CHECKPOINT if variant == XIANGQI.name else WEIGHTS))
    fitting, trainer, shards = chosen_fit(choices), trainer_for(variant), shards_in(folders)
    if fitting.only_main and fitting.tablebases:  # In the loop they still settle games.
        raise UsageError(
            Message(
                "--only-main has no use for --tablebases, which teach only the network for endings"
            )
        )
    if fitting.trust < 1 and not start:
        raise UsageError(Message("--trust below 1 needs a --start to believe"))
    load_with_progress(trainer.units())
    fit_with_progress(trainer, shards, start, out, fitting)


@command.command()
@click.argument("folder", type=PATH)
@click.option("--start", default="", help="The first network.  [default: the built-in one]")
@click.option("--generations", type=click.IntRange(1), help="In all.  [default: no end]")
@with_default("--games", click.IntRange(1), 25_000, "Self-play games for each generation.")
@click.option("--also", type=PATH, multiple=True, help="A folder of other games to learn from.")
@play_options
@fit_options(LOOP_FIT)
@with_default("--window", click.IntRange(1), 1, "How many generations' games each fit learns from.")
@with_default("--match-every", click.IntRange(1), 4, "Generations from one match to the next.")
@with_default("--match-games", click.IntRange(1), 1000, "The new network against the best.")
@with_default("--match-nodes", NODES, 10_000, "A move.")
def loop(
    folder: Path,
    start: str,
    generations: int | None,
    games: int,
    also: tuple[Path, ...],
    window: int,
    match_every: int,
    match_games: int,
    match_nodes: int,
    scheduler: str | None,
    **choices: Any,
) -> None:
    """Play and fit again and again, with a match now and then. Run it again to resume.

    The last network is FOLDER/latest.eval, and the last to win its match is FOLDER/best.eval.
    """
    concurrency = choices["concurrency"]
    choices |= {"eval_file": start, "concurrency": min(concurrency or 1, MOST_FIT_THREADS)}
    recipe = Recipe(*(choices[name] for name in Recipe._fields))
    fitting = chosen_fit(choices)
    plan = GenerationPlan(
        games, recipe, shards_in(also), fitting, window, match_every, match_games, match_nodes
    )
    load_with_progress(trainer_for(recipe.variant).units())
    with executor_for(recipe.variant, concurrency, scheduler) as executor:
        for result in TrainingLoop(folder, plan, executor).run(generations):
            if "pentanomial" not in result:
                echo(Message("Generation {generation} is fitted", **result))
                continue
            elo, low, high, _ = estimate(result["pentanomial"])
            decision = Message("promoted") if result["promoted"] else Message("not promoted")
            echo(
                Message(
                    "Generation {generation} against {against}: Elo {elo:+.0f} ({low:+.0f} to"
                    " {high:+.0f}), {decision}",
                    generation=result["generation"],
                    against=result["against"],
                    elo=elo,
                    low=low,
                    high=high,
                    decision=decision,
                )
            )


@command.command()
@click.argument("checkpoint", type=PATH)
@options.out_option("The network to write.")
def export(checkpoint: Path, out: Path) -> None:
    """Quantise CHECKPOINT into a network for the option EvalFile."""
    check_output(out, Kind.of(NETWORK))
    trainer_for(XIANGQI.name).export(checkpoint, out)
    echo(Message("Wrote {file}, {size:,} bytes", file=out, size=out.stat().st_size))


@command.command()
@click.argument("folders", type=PATH, nargs=-1, required=True)
def chances(folders: tuple[Path, ...]) -> None:
    """Fit the chances of a win, draw and loss to the scores in FOLDERS, and show the fit."""
    from search.training.xiangqi.calibration import Calibration

    shards = shards_in(folders)
    load_with_progress(trainer_for(XIANGQI.name).units())
    calibration = Calibration(shards)
    stages = worded(Message("on a bare board")), worded(Message("at the start"))
    for curve, when in zip(calibration.fit(), stages, strict=True):
        echo(
            Message(
                "Even money at {even_money:.0f}, spread {spread:.0f}, {when}",
                even_money=curve.even_money,
                spread=curve.spread,
                when=when,
            )
        )
    echo(Message("  Force  Score  Positions  Won, drawn, lost  In use"))
    for force, score, count, seen, said in calibration.table():
        shares = (" ".join(f"{share:4}" for share in shares) for shares in (seen, said))
        echo(f"{force:>7}  {score:5}  {count:9}    {'    '.join(shares)}")


@command.command("seed")
@options.out_option("The network to write.")
@options.variant_option
def seed_command(out: Path, variant: str) -> None:
    """Write the hand-written evaluation as a network, to play the first generation's games."""
    check_output(out, Kind.of(NETWORK if variant == XIANGQI.name else WEIGHTS))
    trainer_for(variant).write_seed(out)


@command.command()
@click.argument("folders", type=PATH, nargs=-1, required=True)
@options.json_option
def summary(folders: tuple[Path, ...], as_json: bool) -> None:
    """Red's score, the draw rate and the length of each folder's games, with 95% intervals."""
    for folder in folders:
        found = summarise(shards_in([folder]))
        if as_json:
            fields = found._asdict().items()
            options.echo_json({k: v._asdict() if isinstance(v, Mean) else v for k, v in fields})
            continue
        red, draws = (
            worded(Message("{mean:.1%} ({low:.1%} to {high:.1%})", **m._asdict()))
            for m in found[2:4]
        )
        length = worded(
            Message("{mean:.0f} plies ({low:.0f} to {high:.0f})", **found.plies._asdict())
        )
        echo(
            Message(
                "{variant}: {games:,} games, Red scores {red}, draws {draws}, {length},"
                " {unfinished:,} unfinished",
                variant=found.variant,
                games=found.games,
                red=red,
                draws=draws,
                length=length,
                unfinished=found.unfinished,
            )
        )
