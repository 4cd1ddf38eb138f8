"""The variants' evaluation: the documented values, and the weighted terms on top of them."""

from movegen.base.moves import origin_of, target_of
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
from search.base.chances import FULL_FORCE
from search.base.evaluator import (
    STRUCTURE_KEYS,
    TARGET_ATTACKED,
    Threats,
)
from search.base.scores import MAX_EVAL
from search.variants.terms import GRAIN, TERMS, Armies, count_terms
from search.xiangqi.values import SOLDIER_ACROSS_RIVER

SOLDIERS, GUARDS, OTHERS = range(3)  # The structures.
ROYAL_WORTH = 10_000  # So that a King never captures on a defended cell.
FULL_SCALE = 16
ENOUGH_FORCE = 800  # Attackers worth less than this seldom break through any guard.


@record
class WeightedSum(Record):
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
    weighted: WeightedSum

    @kernel
    def evaluate(self, position: Position, ply: int) -> int:
        score = material(self.armies, position)
        if not self.is_material_only:
            self.weighted.total = 0
            count_terms(self.weighted, position, self.armies)
            score += int(self.weighted.total / GRAIN)
            score = int(score * winning_scale(self.armies, position, score < 0) / FULL_SCALE)
        return max(-MAX_EVAL, min(MAX_EVAL, -score if position.side else score))

    @kernel
    def catch_up(self, position: Position, ply: int) -> None:
        """Nothing is kept from ply to ply."""

    @kernel
    def structure(self, position: Position, which: int) -> int:
        """The soldiers make one, the Kings and Ferzes another, and all else the third."""
        soldiers = key_of_kind(position, SOLDIER)
        guards = key_of_kind(position, KING) ^ key_of_kind(position, FERZ)
        rest = now(position).key ^ soldiers ^ guards
        key = soldiers if which == SOLDIERS else guards if which == GUARDS else rest
        return key & STRUCTURE_KEYS - 1 if which <= OTHERS else 0

    @kernel
    def find_threats(self, position: Position, threats: Threats) -> None:
        pass

    @kernel
    def exposure(self, threats: Threats, move: int) -> int:
        return TARGET_ATTACKED

    @kernel
    def seems_to_check(self, position: Position, threats: Threats, move: int) -> bool:
        return False  # A hint cost more than it won.

    @kernel
    def value_saved(self, position: Position, threats: Threats, move: int) -> int:
        return 0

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
    def force_left(self, position: Position) -> int:
        return FULL_FORCE  # The chances are fitted to xiangqi's endings, which these are not.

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
def winning_scale(armies: Armies, position: Position, side: int) -> int:
    """How much of its lead a side can hope to turn into a win, out of FULL_SCALE."""
    if tables_of(position).black_bonus:  # Any lead wins on points.
        return FULL_SCALE
    if not can_win(position, side):
        return 1
    force, attackers = 0, armies.attackers & army(side)
    while attackers and force < ENOUGH_FORCE:
        piece = lowest_bit(attackers)
        force += position.counts[piece] * max(armies.material[piece], SOLDIER_ACROSS_RIVER)
        attackers &= attackers - 1
    if force >= ENOUGH_FORCE or (force > 0 and headcount(position, army(side ^ 1)) == 1):
        return FULL_SCALE
    return max(1, FULL_SCALE * force // ENOUGH_FORCE)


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
