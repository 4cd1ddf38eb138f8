"""Networks on disk: one for each stage that the file has, in the stages' order.

Each is the arrays of `Network` in order, little-endian, at its own width. Version 2 had at most
the main and the ending network, of one width, and version 1 only the main one.
"""

import ctypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from movegen.messages import Message
from search.base.storage import FileCache, Format
from search.xiangqi.nnue.network import (
    PHASES,
    PLACEMENT_FEATURES,
    STAGE_COUNTS,
    TILE,
    WIDTHS,
    Network,
    new_network,
)

NETWORK = Format(Message("network"), b"HXNETWRK", 3)
BUILT_IN = Path(__file__).with_name("default.net")


def parts(network: Any, width: int) -> list[tuple[int, int]]:
    """The address and size of each stored run of bytes. Lanes beyond the width stay zero."""
    tiled = (network.rows, PLACEMENT_FEATURES), (network.biases, 1), (network.output, 2 * PHASES)
    rows = [tiles[row * network.tiles] for tiles, count in tiled for row in range(count)]
    rest = network.squares, network.activity_rows, network.tempo
    return [(ctypes.addressof(row), 2 * width) for row in rows] + [
        (ctypes.addressof(part), ctypes.sizeof(part)) for part in rest
    ]


def read_networks(path: Path) -> list[Network]:
    return unpacked(path, *NETWORK.read(path))


def stored_widths(facts: dict[str, Any]) -> Any:
    return facts.get("widths", [facts.get("width")] * (1 + (facts.get("networks") == 2)))


def unpacked(path: Path, facts: dict[str, Any], contents: bytes) -> list[Network]:
    widths = stored_widths(facts)
    if type(widths) is not list or len(widths) not in STAGE_COUNTS:
        raise NETWORK.damaged(path)
    if not all(type(width) is int and 0 <= width <= WIDTHS[-1] for width in widths):
        raise NETWORK.damaged(path)
    networks, offset = [new_network(width) for width in widths], 0
    layout = [part for pair in zip(networks, widths, strict=True) for part in parts(*pair)]
    if len(contents) != sum(size for _, size in layout):
        raise NETWORK.damaged(path)
    for address, size in layout:
        ctypes.memmove(address, contents[offset : offset + size], size)
        offset += size
    return networks


def packed(networks: Sequence[Network], widths: Sequence[int] = ()) -> bytes:
    pairs = zip(networks, widths or widths_of(networks), strict=True)
    return b"".join(ctypes.string_at(*part) for pair in pairs for part in parts(*pair))


def widths_of(networks: Sequence[Network]) -> list[int]:
    return [network.tiles * TILE for network in networks]


def write_networks(
    path: Path, networks: Sequence[Network], recipe: dict[str, Any], widths: Sequence[int] = ()
) -> None:
    facts = {"widths": widths or widths_of(networks), "recipe": recipe}
    NETWORK.write(path, facts, packed(networks, widths))


NETWORK_FILES = FileCache(read_networks)


def networks_named(name: str, afresh: bool = False) -> list[Network]:
    """Those in a file, or the built-in ones for ""."""
    return NETWORK_FILES.get(Path(name or BUILT_IN), afresh)
