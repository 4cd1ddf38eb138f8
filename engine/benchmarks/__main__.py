"""Print the figures of docs/performance.md."""

from itertools import chain
from pathlib import Path

import click

from engine.benchmarks import speed, waits
from engine.benchmarks.pipe import launched
from movegen.games import GAMES
from perft.suites import read_suite
from search.bench import MIDDLEGAMES, POSITIONS, Effort


@click.command()
@click.argument("peer", type=click.Path(exists=True, dir_okay=False))
@click.argument("suite", type=click.Path(exists=True, path_type=Path), required=False)
def main(peer: str, suite: Path | None) -> None:
    """Measure Hanxin beside PEER. Perft runs over SUITE, or else over the bench positions."""
    fens = [case.fen for case in read_suite(suite)] if suite else POSITIONS
    with launched("hanxin") as ours, launched(peer) as theirs:
        for engine in ours, theirs:
            engine.get_ready()
        ours.ask("go perft 3", until="Nodes searched")  # Loads perft's machine code.
        click.echo(f"{'Nodes a second':46}{'Hanxin':>12}{'Peer':>12}  Ratio")
        for title, positions, job in (
            (f"Perft {speed.PERFT_DEPTH}", fens, speed.perft),
            ("Search", MIDDLEGAMES, speed.search),
        ):
            own, other = speed.race((ours, theirs), positions, job)
            compare(f"{title}, {len(positions)} positions", own, other)
        compare("Janggi perft 5", speed.janggi_perft(ours), speed.janggi_perft(theirs))
        click.echo(f"{'Search from the start':46}{'Hanxin':>12}{'Xiangqi':>12}  Ratio")
        xiangqi = speed.variant_search(ours, "xiangqi")
        for variant in GAMES[1:]:
            compare(variant, speed.variant_search(ours, variant), xiangqi)
    with launched("hanxin") as pair, launched("hanxin") as single:
        for engine in pair, single:
            engine.get_ready()
        pair.ask("setoption name Threads value 2", "isready", until="readyok")
        click.echo(f"{'Threads':46}{'Two':>12}{'One':>12}  Ratio")
        compare("Search", *speed.race((pair, single), MIDDLEGAMES, speed.search))
    for title, figure in chain(waits.warm_start(), waits.long_search(), waits.cold_start()):
        click.echo(f"{title:46}{figure:>12}")


def compare(title: str, own: Effort, other: Effort) -> None:
    if "perft" in title.lower() and own.nodes != other.nodes:
        raise click.ClickException(f"perft counts differ: {own.nodes} and {other.nodes}")
    click.echo(f"{title:46}{own.nps:12,}{other.nps:12,}  {own.nps / other.nps:5.2f}")


if __name__ == "__main__":
    main()
