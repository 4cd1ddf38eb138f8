"""Run a search to its end from the caller's own thread."""

import queue
from collections.abc import Callable

from movegen.game import Game
from search.limits import Limits
from search.reports import Answer, Report
from search.searcher import POLL_SECONDS, Searcher


def follow(
    searcher: Searcher,
    game: Game,
    limits: Limits,
    on_report: Callable[[Report], None] | None = None,
) -> Answer:
    """Search, reporting on this thread, so that a closed pipe or Ctrl-C stops the search."""
    news: queue.SimpleQueue[Report | Answer] = queue.SimpleQueue()
    search = searcher.start(game, limits, on_report=news.put, on_answer=news.put)
    try:
        while True:
            try:
                item = news.get(timeout=POLL_SECONDS)
            except queue.Empty:
                search.wait(0)  # Raises if the search has failed.
                continue
            if isinstance(item, Answer):
                return item
            if on_report:
                on_report(item)
    finally:
        search.stop()
        search.wait()
