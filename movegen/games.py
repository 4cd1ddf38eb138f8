"""The games that Hanxin plays, by name."""

from movegen.errors import HanxinError, quoted
from movegen.game import Game
from movegen.xiangqi.game import Xiangqi

GAMES: tuple[str, ...] = ("xiangqi",)


def new_game(
    fen: str | None = None,
    variant: str = "xiangqi",
    rules: str = "wxf",
    move_limit: int | None = None,
) -> Game:
    if variant not in GAMES:
        raise HanxinError(f"unknown variant {quoted(variant)}: choose from {', '.join(GAMES)}")
    return Xiangqi(fen, rules, move_limit)
