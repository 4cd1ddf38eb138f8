"""`hanxin variants`: the games that Hanxin plays, and each one's rules in brief."""

import textwrap
from typing import Any

import click

from engine.commands import options, terminal_options
from engine.terminal.display import Display
from movegen.games import GAMES, new_game
from movegen.variants.games.catalogue import DEFINITIONS
from movegen.xiangqi.explanations import HOW_IT_MOVES
from movegen.xiangqi.pieces import KIND_NAMES, LETTERS
from search.variants.values import documented_value
from search.xiangqi.values import VALUES

WIDTH = 80
XIANGQI_RULES = (
    "Generals and advisors keep to their palace, and elephants to their side of the river.",
    "A horse is blocked on its first step and an elephant on its middle point."
    " A cannon captures over exactly one screen.",
    "The generals may not face. A player with no move loses,"
    " and so does one who checks or chases perpetually.",
)


@click.command("variants")
@click.argument("name", metavar="[NAME]", type=click.Choice(GAMES, False), required=False)
@terminal_options.board_options
@options.json_option
def command(name: str | None, as_json: bool, **looks: Any) -> None:
    """List the games, or show the start position and the rules of one."""
    if as_json:
        for game in [name] if name else GAMES:
            options.echo_json(description(game))
    elif name:
        show(description(name), Display(**looks))
    else:
        for game in GAMES:
            click.echo(f"{game:<14} {description(game)['summary']}")


def description(name: str) -> dict[str, Any]:
    if name == "xiangqi":
        title, summary, rules = "Xiangqi", "Chinese chess", list(XIANGQI_RULES)
        start_fen = new_game().start_fen
        pieces = [
            (
                LETTERS[kind],
                KIND_NAMES[kind],
                words.split(" ", 2)[2],
                VALUES["standard"].get(kind, 0),
            )
            for kind, words in reversed(HOW_IT_MOVES.items())
        ]
    else:
        game = DEFINITIONS[name]
        title, summary, rules, start_fen = (
            game.title,
            game.summary,
            list(game.rules),
            game.start_fen,
        )
        pieces = [(k.letter, k.name, k.words, documented_value(game, k)) for k in game.kinds]
    fields = "letter", "name", "move", "value"
    return {
        "name": name,
        "title": title,
        "summary": summary,
        "inventor": None if name in ("xiangqi", "janggi") else "Charles Gilman",
        "start_fen": start_fen,
        "pieces": [dict(zip(fields, piece, strict=True)) for piece in pieces],
        "rules": rules,
    }


def show(game: dict[str, Any], display: Display) -> None:
    credit = f", by {game['inventor']}" if game["inventor"] else ""
    click.echo(f"{game['title']}{credit}\n{game['summary']}.\n")
    display.say(*display.board(new_game(variant=game["name"])))
    click.echo(f"\n{game['start_fen']}\n")
    for piece in game["pieces"]:
        echo_wrapped("{letter}  {name:<12}".format(**piece), piece["move"])
    click.echo()
    for rule in game["rules"]:
        echo_wrapped("- ", rule)


def echo_wrapped(head: str, text: str) -> None:
    click.echo(textwrap.fill(text, WIDTH, initial_indent=head, subsequent_indent=" " * len(head)))
