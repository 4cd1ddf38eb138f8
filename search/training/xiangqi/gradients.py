"""The network in floating point: its error on a batch of samples, and the error's gradient.

A batch is made of runs of positions from one game, so the accumulators are updated from sample to
sample, as in the search. So is the gradient: that of a placement's row is the sum of the lanes'
slopes while the piece stood there, which is how far their running total has moved meanwhile.
"""

import math

from movegen.jit.language import (
    Array,
    Record,
    add_row,
    array,
    copy_row,
    float32,
    inlined,
    int16,
    int32,
    kernel,
    pointer,
    prefetch,
    record,
    single,
    subtract_row,
    table,
)
from movegen.jit.units import Unit
from movegen.xiangqi.geometry import placements
from movegen.xiangqi.pieces import SLOTS
from search.base.scores import NO_SCORE
from search.training.targets import expectation
from search.training.xiangqi.samples import Sample, extract_samples
from search.training.xiangqi.table_samples import extract_table_samples
from search.xiangqi.nnue.activity import ACTIVITY_FEATURES
from search.xiangqi.nnue.network import (
    ACTIVITY_LANES,
    MAX_TILES,
    OUTPUT_SCALE,
    PHASES,
    PLACEMENT_FEATURE,
    PLACEMENT_FEATURES,
    TILE,
)

FETCH_AHEAD = 2
# A greater error in a game's position pulls no harder: it is mostly a blunder to come, which no
# network foresees. A table's positions have no such noise.
OUTLYING_ERROR = 0.2
MOMENTUM, VARIANCE_MEMORY = 0.9, 0.999


@record
class FloatNetwork(Record):
    """`Network` unquantised. Bonuses count in units of OUTPUT_SCALE."""

    tiles: int
    rows: Array[Array[float]] = array(float32, PLACEMENT_FEATURES * MAX_TILES, TILE)
    biases: Array[Array[float]] = array(float32, MAX_TILES, TILE)
    output: Array[Array[float]] = array(float32, PHASES * 2 * MAX_TILES, TILE)
    squares: Array[float] = array(float32, PLACEMENT_FEATURES)
    activity_rows: Array[Array[Array[float]]] = array(float32, ACTIVITY_FEATURES, 2, ACTIVITY_LANES)
    tempo: Array[float] = array(float32, PHASES)


@record
class View(Record):
    """One side's accumulator, and the running totals of its slopes."""

    squares: float
    square_slopes: float
    sums: Array[Array[float]] = array(float32, MAX_TILES, TILE)
    slopes: Array[Array[float]] = array(float32, MAX_TILES, TILE)
    first_tile: Array[float] = array(float32, TILE)  # With the activity added.
    activity_slopes: Array[float] = array(float32, ACTIVITY_LANES)  # For this sample alone.


@record
class FitState(Record):
    samples: Array[Sample] = pointer(Sample)
    order: Array[int] = pointer(int32)
    outputs: Array[float] = pointer(float32)  # In the batch's order: scores, or activations.
    weights: Array[FloatNetwork] = pointer(FloatNetwork)  # One, which the threads share.
    placements: Array[int] = array(int16, SLOTS)  # Those in the accumulators.
    views: Array[View] = array(View, 2)  # Zeros at the start of a batch, like the gradient.
    gradient: FloatNetwork


@table(int16, 2, PLACEMENT_FEATURES)
def AS_SEEN_BY(viewer: int, reds_feature: int) -> int:
    if not reds_feature:
        return 0
    piece, point = list(placements())[reds_feature - 1]
    return PLACEMENT_FEATURE[viewer, piece, point]


@kernel
def batch_loss(state: FitState, count: int, learns: bool) -> float:
    """The summed Huber loss of some samples. If learning, their gradients are added up too."""
    loss, weights = single(0), state.weights[0]
    begin_batch(state)
    for index in range(count):
        coming = state.samples[state.order[min(index + FETCH_AHEAD, count - 1)]]
        prefetch(coming)
        prefetch(coming.activity[0])
        prefetch(coming.activity[1])
        sample = state.samples[state.order[index]]
        state.outputs[index] = forward(state, sample)
        chance = expectation(state.outputs[index])
        error = chance - sample.target
        limit = 1.0 if sample.score == NO_SCORE else OUTLYING_ERROR
        pull = max(-limit, min(limit, error))
        loss += pull * (2 * error - pull)
        if learns:
            backward(state, sample, pull * chance * (1 - chance))
    for slot in range(SLOTS):
        replace_placement(state, slot, 0)
    for viewer in range(2):
        for tile in range(weights.tiles):
            add_row(state.gradient.biases[tile], state.views[viewer].slopes[tile])
    return loss


@kernel
def temper_targets(state: FitState, count: int, trust: float) -> None:
    """Blend each game's target with this network's own opinion. A table's is exact, and stays."""
    begin_batch(state)
    for index in range(count):
        sample = state.samples[state.order[index]]
        if sample.score != NO_SCORE:
            opinion = expectation(forward(state, sample))
            sample.target = opinion + trust * (sample.target - opinion)


@kernel
def batch_activations(state: FitState, count: int) -> None:
    """For each sample, output the mover's lanes and then the other side's, clipped and squared."""
    begin_batch(state)
    width = state.weights[0].tiles * TILE
    for index in range(count):
        sample = state.samples[state.order[index]]
        forward(state, sample)
        for waits in range(2):
            view = state.views[waits ^ sample.side]
            for lane in range(width):
                level = (
                    view.sums[lane // TILE][lane % TILE] if lane >= TILE else view.first_tile[lane]
                )
                state.outputs[(2 * index + waits) * width + lane] = clipped(level) * clipped(level)


@inlined
def begin_batch(state: FitState) -> None:
    for viewer in range(2):
        for tile in range(state.weights[0].tiles):
            copy_row(state.views[viewer].sums[tile], state.weights[0].biases[tile])


@kernel
def replace_placement(state: FitState, slot: int, feature: int) -> None:
    """Row 0, for no piece, gathers a gradient that means nothing."""
    weights, gradient, tiles = state.weights[0], state.gradient, state.weights[0].tiles
    for viewer in range(2):
        view = state.views[viewer]
        old, new = AS_SEEN_BY[viewer, state.placements[slot]], AS_SEEN_BY[viewer, feature]
        view.squares += weights.squares[new] - weights.squares[old]
        gradient.squares[old] += view.square_slopes
        gradient.squares[new] -= view.square_slopes
        for tile in range(tiles):
            subtract_row(view.sums[tile], weights.rows[old * tiles + tile])
            add_row(view.sums[tile], weights.rows[new * tiles + tile])
            add_row(gradient.rows[old * tiles + tile], view.slopes[tile])
            subtract_row(gradient.rows[new * tiles + tile], view.slopes[tile])
    state.placements[slot] = feature


@kernel
def forward(state: FitState, sample: Sample) -> float:
    for slot in range(SLOTS):
        if sample.placements[slot] != state.placements[slot]:
            replace_placement(state, slot, sample.placements[slot])
    weights = state.weights[0]
    total = weights.tempo[sample.phase]
    for viewer in range(2):
        view, waits = state.views[viewer], viewer ^ sample.side
        copy_row(view.first_tile, view.sums[0])
        for owner in range(2):
            features = sample.activity[owner]
            for index in range(features.count):
                add_row(
                    view.first_tile, weights.activity_rows[features.items[index]][owner ^ viewer]
                )
        first = (2 * sample.phase + waits) * weights.tiles
        total += single(1 - 2 * waits) * view.squares
        total += tile_output(view.first_tile, weights.output[first])
        for tile in range(1, weights.tiles):
            total += tile_output(view.sums[tile], weights.output[first + tile])
    return sample.material + OUTPUT_SCALE * total


@inlined
def clipped(level: float) -> float:
    return max(single(0), min(single(1), level))


@inlined
def lane_slope(level: float, weight: float) -> float:
    return weight * (level + level if level < single(1) else single(0))


@inlined
def tile_output(levels: Array[float], weights: Array[float]) -> float:
    total = single(0)
    for lane in range(TILE):
        total += clipped(levels[lane]) * clipped(levels[lane]) * weights[lane]
    return total


@kernel
def backward(state: FitState, sample: Sample, slope: float) -> None:
    weights, gradient = state.weights[0], state.gradient
    gradient.tempo[sample.phase] += slope
    for viewer in range(2):
        view, waits = state.views[viewer], viewer ^ sample.side
        first = (2 * sample.phase + waits) * weights.tiles
        view.square_slopes += single(1 - 2 * waits) * slope
        tile_backward(state, view, view.first_tile, 0, first, slope)
        for tile in range(1, weights.tiles):
            tile_backward(state, view, view.sums[tile], tile, first, slope)
        for lane in range(ACTIVITY_LANES):
            level = clipped(view.first_tile[lane])
            view.activity_slopes[lane] = slope * lane_slope(level, weights.output[first][lane])
        for owner in range(2):
            features = sample.activity[owner]
            for index in range(features.count):
                add_row(
                    gradient.activity_rows[features.items[index]][owner ^ viewer],
                    view.activity_slopes,
                )


@inlined
def tile_backward(
    state: FitState, view: View, levels: Array[float], tile: int, first: int, slope: float
) -> None:
    weights, gradient = state.weights[0].output[first + tile], state.gradient.output[first + tile]
    for lane in range(TILE):
        level = clipped(levels[lane])
        view.slopes[tile][lane] += slope * lane_slope(level, weights[lane])
    for lane in range(TILE):
        gradient[lane] += slope * clipped(levels[lane]) * clipped(levels[lane])


@record
class AdamStep(Record):
    values: Array[float] = pointer(float32)
    prior: Array[float] = pointer(float32)
    gradient: Array[float] = pointer(float32)
    means: Array[float] = pointer(float32)
    variances: Array[float] = pointer(float32)
    count: int
    rate: float
    decay: float  # The share of the way that each value goes back toward the prior.


@kernel
def adam(step: AdamStep) -> None:
    values, gradient, means, variances = step.values, step.gradient, step.means, step.variances
    prior, rate, decay = step.prior, step.rate, step.decay
    for index in range(step.count):
        slope = gradient[index]
        mean = means[index] + single(1 - MOMENTUM) * (slope - means[index])
        variance = variances[index] + single(1 - VARIANCE_MEMORY) * (
            slope * slope - variances[index]
        )
        # Unused weights' means would fade into denormal numbers, which are slow.
        means[index], variances[index] = mean if abs(mean) > single(1e-20) else single(0), variance
        descent = rate * mean / (math.sqrt(variance) + single(1e-5))
        values[index] -= descent + decay * (values[index] - prior[index])


CODE = Unit("xiangqi-training", __name__)
run_adam = CODE.entry(adam)
run_extract_table_samples = CODE.entry(extract_table_samples)
run_activations = CODE.entry(batch_activations)
run_batch = CODE.entry(batch_loss)
run_temper_targets = CODE.entry(temper_targets)
run_extract_samples = CODE.entry(extract_samples)
