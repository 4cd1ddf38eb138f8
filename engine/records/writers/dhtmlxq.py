"""Write DhtmlXQ."""

from engine.notation.board import FILES
from engine.records.readers.dhtmlxq import NOT_A_TAG
from engine.records.readers.draft import PIECE_ORDER
from engine.records.record import GameRecord, Node
from engine.records.tags import DHTMLXQ_FIELDS, own_tags, standard_name
from engine.records.writers.movetext import one_line, plain, set_up_fen, tag_name

_RESULTS = {"1-0": "红胜", "0-1": "黑胜", "1/2-1/2": "和棋", "*": "未知"}
# The text is pasted into web pages, and brackets and bars are its own syntax.
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "[": "&#91;", "|": "&#124;", "\n": "||"}
)


def write(record: GameRecord) -> str:
    tags = {**own_tags(record.tags), "Result": _RESULTS[record.result]}
    fields = {_field_name(name): one_line(value) for name, value in tags.items()}
    fields["binit"] = _binit(record)
    if fen := set_up_fen(record):
        fields["fen"] = fen
    comments = {"comment0": record.root.comment}
    for number, line in enumerate(record.lines()):
        name = f"move_{line.parent}_{line.ply + 1}_{number}" if number else "movelist"
        fields[name] = "".join(_digits(n.move[:2]) + _digits(n.move[2:]) for n in line.nodes)
        prefix = f"comment{number}_" if number else "comment"
        for ply, node in enumerate(line.nodes, line.ply + 1):
            comments[f"{prefix}{ply}"] = _comment(node)
    fields |= {name: plain(text) for name, text in comments.items() if text}
    lines = [
        f"[DhtmlXQ_{name}]{value.translate(_ESCAPES)}[/DhtmlXQ_{name}]"
        for name, value in fields.items()
    ]
    return "\n".join(["[DhtmlXQ]", *lines, "[/DhtmlXQ]", "", ""])


def _field_name(tag: str) -> str:
    if standard_name(tag):
        return DHTMLXQ_FIELDS.get(tag, tag.lower())
    name = tag_name(tag)
    return f"_{name}_" if NOT_A_TAG.fullmatch(name) else name


def _binit(record: GameRecord) -> str:
    points: dict[str, list[str]] = {piece: [] for piece in PIECE_ORDER}
    for point, piece in sorted(record.start().pieces().items(), reverse=True):
        points[piece].append(point)
    return "".join(_digits(points[piece].pop()) if points[piece] else "99" for piece in PIECE_ORDER)


def _comment(node: Node) -> str:
    """The format has one text for a move, so a mark and a preface go into it."""
    return "\n".join(filter(None, (node.mark, node.preface, node.comment)))


def _digits(point: str) -> str:
    return f"{FILES.index(point[0])}{9 - int(point[1])}"
