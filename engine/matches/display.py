"""Showing a match as it goes: lines or JSON on standard output, and a live panel on a terminal."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from engine.matches import summary
from engine.matches.standings import GameResult, Standings

GAMES_BETWEEN_SCORES = 10
"""How often a log is told the score."""


class Display:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._live: Live | None = None
        self._progress: Progress | None = None

    def note(self, text: str) -> None:
        click.echo(text, err=True)

    @contextmanager
    def watching(self, standings: Standings) -> Iterator[None]:
        console = Console(stderr=True)
        if not (sys.stderr.isatty() and console.is_interactive):
            yield
            return
        self._progress = Progress(
            *(BarColumn(), MofNCompleteColumn(), "games,", TimeElapsedColumn(), "gone,"),
            *(TimeRemainingColumn(), "left"),
            console=console,
            speed_estimate_period=3600,
        )
        self._progress.add_task("", total=standings.plan.total_games, completed=standings.games)
        self._progress.advance(self._progress.task_ids[0], 0)  # The pace is measured from here.
        live = Live(self._panel(standings), console=console, transient=True, redirect_stdout=False)
        try:
            with live as self._live:
                yield
        finally:
            self._live = None

    def game(self, standings: Standings, result: GameResult) -> None:
        if self._live and self._progress:
            self._progress.update(
                self._progress.task_ids[0], completed=standings.games, total=_likely_end(standings)
            )
            self._live.update(self._panel(standings))
        if self._as_json:
            self._print(json.dumps(summary.game_object(standings, result)))
            return
        self._print(summary.game_line(standings, result))
        is_log = not (self._live and sys.stdout.isatty())
        if is_log and standings.games % GAMES_BETWEEN_SCORES == 0:
            self._print("\n".join(summary.score_lines(standings)))

    def finish(self, standings: Standings, **more: Any) -> None:
        if self._as_json:
            self._print(json.dumps(summary.summary_object(standings) | more))
        else:
            self._print("\n".join(["", *summary.summary_lines(standings)]))

    def _panel(self, standings: Standings) -> RenderableType:
        return Group(Text("\n".join(summary.score_lines(standings))), self._progress or "")

    def _print(self, text: str) -> None:
        if self._live and sys.stdout.isatty():
            self._live.console.print(Text(text), soft_wrap=True)
        else:
            encoding = sys.stdout.encoding or "utf-8"
            click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def _likely_end(standings: Standings) -> int | None:
    """The number of games at which the match ends, if an SPRT's evidence keeps its pace."""
    plan = standings.plan
    if plan.sprt and (llr := plan.sprt.llr(standings.tallies[0, 1].pentanomial)):
        guess = max(round(standings.games * plan.sprt.bounds[llr > 0] / llr), standings.games + 1)
        return min(guess, plan.total_games or guess)
    return plan.total_games
