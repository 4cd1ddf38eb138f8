"""The variants' evaluation: the documented values, and the weighted terms on top of them."""

from movegen.jit.language import (
    Array,
    Record,
    array,
    int16,
    int32,
    int64,
    kernel,
    lowest_bit,
    record,
)
from movegen.moves import origin_of, target_of
from movegen.variants.attacks import find_attacker
from movegen.variants.pieces import (
    EMPTY,
    FERZ,
    KINDS,
    KING,
    NOWHERE,
    PIECES,
    SEND,
    SOLDIER,
    army,
    holds,
    is_pass,
    kind_of,
    piece_of,
    side_of,
    suffix_of,
)
from movegen.variants.position import (
    Position,
    is_royal,
    moving_piece,
    now,
    passed_cell,
    set_cell,
    tables_of,
    unfrozen,
)
from movegen.variants.referee import can_win
from search.evaluator import STRUCTURE_KEYS
from search.scores import MAX_EVAL
from search.variants.terms import GRAIN, TERMS, Armies, count_terms

ROYAL_WORTH = 10_000  # So that a King never captures on a defended cell.
HOPELESS_LEAD = 16  # The lead of a side that cannot win is divided by this.


@record
class Scales(Record):
    total: int
    weights: Array[int] = array(int32, TERMS)

    @kernel
    def add(self, term: int, amount: int) -> None:
        self.total += self.weights[term] * amount


@record
class VariantEvaluator(Record):
    is_material_only: bool
    worth: Array[int] = array(int16, PIECES)  # In exchanges.
    cheaper: Array[int] = array(int64, PIECES)  # The set of pieces that are worth less than each.
    armies: Armies
    scales: Scales

    @kernel
    def evaluate(self, position: Position, ply: int) -> int:
        score = material(self.armies, position)
        if not self.is_material_only:
            self.scales.total = 0
            count_terms(self.scales, position, self.armies)
            score += int(self.scales.total / GRAIN)
            if not may_yet_win(self.armies, position, score < 0):
                score = int(score / HOPELESS_LEAD)
        return max(-MAX_EVAL, min(MAX_EVAL, -score if position.side else score))

    @kernel
    def structure(self, position: Position, ply: int, which: int) -> int:
        """The soldiers make one, the Kings and Ferzes another, and all else the third."""
        soldiers = key_of_kind(position, SOLDIER)
        guards = key_of_kind(position, KING) ^ key_of_kind(position, FERZ)
        rest = now(position).key ^ soldiers ^ guards
        return (soldiers if which == 0 else guards if which == 1 else rest) & STRUCTURE_KEYS - 1

    @kernel
    def victim_value(self, position: Position, move: int) -> int:
        occupant = position.cells[target_of(move)]
        is_taken = holds(army(position.side ^ 1), occupant) and suffix_of(move) != SEND
        swept = position.cells[passed_cell(position, move)]
        return self.worth[occupant] * is_taken + self.worth[swept]

    @kernel
    def exchange_gains(self, position: Position, move: int, threshold: int) -> bool:
        surplus = self.victim_value(position, move) - threshold
        if is_pass(move) or suffix_of(move) == SEND:
            return surplus >= 0
        piece, target = moving_piece(position, move), target_of(move)
        piece = tables_of(position).fused[piece][position.cells[target]] or piece
        return capture_gains(self, position, origin_of(move), target, piece, surplus)

    @kernel
    def mobile_pieces(self, position: Position) -> int:
        if now(position).is_bikjang:  # It must be answered, like a check.
            return 0
        return headcount(position, self.armies.mobile & unfrozen(position, position.side))


@kernel
def material(armies: Armies, position: Position) -> int:
    """For Red."""
    total, counts = 0, position.counts
    for kind in range(1, KINDS):
        red, black = piece_of(0, kind), piece_of(1, kind)
        total += armies.material[red] * (counts[red] - counts[black])
    return total


@kernel
def key_of_kind(position: Position, kind: int) -> int:
    return position.piece_keys[piece_of(0, kind)] ^ position.piece_keys[piece_of(1, kind)]


@kernel
def headcount(position: Position, pieces: int) -> int:
    count = 0
    while pieces:
        count += position.counts[lowest_bit(pieces)]
        pieces &= pieces - 1
    return count


@kernel
def may_yet_win(armies: Armies, position: Position, side: int) -> bool:
    if tables_of(position).black_bonus:
        return True
    return can_win(position, side) and headcount(position, armies.attackers & army(side)) > 0


@kernel
def capture_gains(
    evaluator: VariantEvaluator,
    position: Position,
    origin: int,
    target: int,
    piece: int,
    surplus: int,
) -> bool:
    """Whether landing the piece, `surplus` ahead, leaves us at least level after the replies."""
    side, cells = side_of(piece), position.cells
    is_king = kind_of(piece) == KING and is_royal(position, side)
    shortfall = (ROYAL_WORTH if is_king else evaluator.worth[piece]) - surplus
    if surplus < 0 or shortfall <= 0:
        return surplus >= 0
    mover, occupant = cells[origin], cells[target]
    set_cell(position, origin, EMPTY)
    cells[target] = piece  # No attack on the target depends on its own lanes' bits.
    reply = cheapest_attacker(evaluator, position, target, unfrozen(position, side ^ 1))
    is_refuted = reply != NOWHERE and capture_gains(
        evaluator, position, reply, target, cells[reply], shortfall - 1
    )
    set_cell(position, origin, mover)
    cells[target] = occupant
    return not is_refuted


@kernel
def cheapest_attacker(
    evaluator: VariantEvaluator, position: Position, cell: int, suspects: int
) -> int:
    cheapest = NOWHERE
    while suspects and (found := find_attacker(position, cell, suspects)) != NOWHERE:
        cheapest = found
        suspects &= evaluator.cheaper[position.cells[found]]
    return cheapest
