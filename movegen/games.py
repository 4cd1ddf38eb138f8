"""The games that Hanxin plays, by name."""

from typing import TYPE_CHECKING

from movegen.errors import HanxinError, quoted

if TYPE_CHECKING:
    from movegen.game import Game

GAMES: tuple[str, ...] = (
    "xiangqi",
    "janggi",
    "eleport",
    "elliards",
    "evengrander",
    "evengrander2",
    "evengrander3",
    "ferry",
    "fusion",
    "fusionferry",
    "nested",
    "nestedleaping",
)


def new_game(
    fen: str | None = None,
    variant: str = "xiangqi",
    rules: str = "wxf",
    move_limit: int | None = None,
) -> "Game":
    from movegen.xiangqi.game import Xiangqi  # Late: a handshake needs only the names.

    if variant not in GAMES:
        raise HanxinError(f"unknown variant {quoted(variant)}: choose from {', '.join(GAMES)}")
    if variant == "xiangqi":
        return Xiangqi(fen, rules, move_limit)
    from movegen.variants.game import Variant  # Xiangqi does not pay for importing the others.

    return Variant(variant, fen, rules, move_limit)
