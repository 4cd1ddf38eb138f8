"""Tags have PGN's names whatever file they came from."""

from collections.abc import Mapping

NOTATION_TAGS = {
    "ucci": "UCCI",
    "iccs": "ICCS",
    "wxf": "WXF",
    "chinese": "Chinese",
    "traditional": "Chinese",
    "winboard": "WinBoard",
    "pychess": "PyChess",
    "chesmayne": "Chesmayne",
    "chesmayne-centric": "Chesmayne-Centric",
    "chesmayne-acentric": "Chesmayne-Acentric",
}
"""The Format tag for each notation."""

# These say how to read a file, so a writer makes its own.
_FILE_TAGS = frozenset({"game", "fen", "setup", "variant", "format"})


def own_tags(tags: Mapping[str, str]) -> dict[str, str]:
    """The tags that describe the game itself."""
    return {name: str(value) for name, value in tags.items() if name.lower() not in _FILE_TAGS}
