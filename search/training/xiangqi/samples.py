"""Turning self-play games into positions to learn from."""

from movegen.base.entries import play
from movegen.base.moves import origin_of, target_of
from movegen.base.outcome import RED
from movegen.jit.language import (
    Array,
    Record,
    array,
    int8,
    int16,
    kernel,
    pointer,
    record,
    stored_as,
)
from movegen.xiangqi.board import XiangqiBoard
from movegen.xiangqi.geometry import NOWHERE, POINTS
from movegen.xiangqi.pieces import SLOTS, side_of
from search.base.scores import NO_SCORE
from search.training.targets import (
    FIRST_PLY,
    MAX_QUIET_PLIES,
    MAX_SCORE,
    LabelledGame,
    blend_targets,
)
from search.xiangqi.endings import FULL_SCALE, force_left, winning_scale
from search.xiangqi.nnue.activity import MOST_ACTIVITY_FEATURES, read_activity
from search.xiangqi.nnue.network import ENDING, PLACEMENT_FEATURE, phase_of, stage_of
from search.xiangqi.values import VALUE

STANDARD_VALUES = 0


@record
class FeatureList(Record):
    count: int = stored_as(int16)
    items: Array[int] = array(int16, MOST_ACTIVITY_FEATURES)

    @kernel
    def note(self, side: int, feature: int) -> None:
        self.items[self.count] = feature
        self.count += 1


@record
class Sample(Record):
    """A position. Its material, score and target are the mover's."""

    placements: Array[int] = array(int16, SLOTS)  # By slot, as Red sees them.
    side: int = stored_as(int8)
    stage: int = stored_as(int8)
    phase: int = stored_as(int8)
    force_left: int = stored_as(int8)
    half_points: int = stored_as(int8)
    is_held_out: bool
    material: int = stored_as(int16)
    score: int = stored_as(int16)  # NO_SCORE if it comes from a table.
    target: float
    activity: Array[FeatureList] = array(FeatureList, 2)  # Red's, then Black's.


@record
class Samples(Record):
    stages: int  # How many networks they are for.
    is_held_out: bool  # Of those to come.
    count: int
    items: Array[Sample] = pointer(Sample)


@kernel
def extract_samples(
    board: XiangqiBoard, labelled: LabelledGame, red_half_points: int, out: Samples
) -> bool:
    """Replay a game and append its quiet positions. False if it holds an illegal move."""
    game = labelled.game
    blend_targets(labelled, half_points_of(board.side, red_half_points))
    for ply in range(game.plies):
        move, score = game.moves[ply], game.scores[ply]
        if move < 0 or move >> 16 or origin_of(move) >= POINTS or target_of(move) >= POINTS:
            return False
        if ply >= FIRST_PLY and is_trainable(board, move, score, out.stages):
            sample = append_sample(board, labelled.targets[ply], out)
            sample.score, sample.half_points = score, half_points_of(board.side, red_half_points)
        if not play(board, move):
            return False
    return True


@kernel
def half_points_of(side: int, red_half_points: int) -> int:
    return 2 - red_half_points if side else red_half_points


@kernel
def is_trainable(board: XiangqiBoard, move: int, score: int, stages: int) -> bool:
    """A network is asked only about quiet positions, and only the ending's about book draws."""
    if score == NO_SCORE or board.quiet_plies() > MAX_QUIET_PLIES:
        return False
    if board.in_check() or board.is_capture(move):
        return False
    if stage_of(board, stages) == ENDING:
        return True
    return abs(score) <= MAX_SCORE and winning_scale(board, board.side ^ (score < 0)) == FULL_SCALE


@kernel
def append_sample(board: XiangqiBoard, target: float, out: Samples) -> Sample:
    sample = out.items[out.count]
    out.count += 1
    describe(board, stage_of(board, out.stages), sample)
    sample.score = NO_SCORE
    sample.target, sample.is_held_out = target, out.is_held_out
    return sample


@kernel
def describe(board: XiangqiBoard, stage: int, sample: Sample) -> None:
    sample.side = board.side
    for side in range(2):
        sample.activity[side].count = 0
        read_activity(board, side, sample.activity[side])
    sample.stage, sample.phase = stage, phase_of(board, stage)
    sample.force_left = force_left(board)
    material = 0
    for slot in range(SLOTS):
        sample.placements[slot] = 0
        if (point := board.points[slot]) != NOWHERE:
            piece = board.board[point]
            sample.placements[slot] = PLACEMENT_FEATURE[RED, piece, point]
            material += VALUE[STANDARD_VALUES, piece, point] * (
                1 - 2 * (side_of(piece) ^ board.side)
            )
    sample.material = material
