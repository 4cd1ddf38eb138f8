"""Rounding the output weights so that the scores stay as they are.

These weights have few bits, and rounding each alone would move scores by a tenth of a soldier. But
lanes rise and fall together, so those still to be rounded can make up for each error.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.training.xiangqi.model import Floats, Parameters, output_weights
from search.training.xiangqi.scorer import Scorer
from search.xiangqi.nnue.network import MAX_OUTPUT_WEIGHT, OUTPUT_ONE, PHASES

MOST_SAMPLES = 8_000  # For a phase.
DAMPING = 1e-5  # A variance that every lane is taken to have, whatever the samples show.


def with_rounded_output(parameters: Parameters, samples: NDArray[Any]) -> Parameters:
    scorer = Scorer(parameters)
    output, tempo = output_weights(parameters), parameters["tempo"].copy()
    for phase in range(PHASES):
        found = np.flatnonzero(samples["phase"] == phase)
        if len(found):
            lanes = scorer.activations(samples, found[:: -(-len(found) // MOST_SAMPLES)])
            exact = output[phase].ravel()
            rounded = rounded_together(exact * OUTPUT_ONE, np.cov(lanes.T, bias=True)) / OUTPUT_ONE
            tempo[phase] -= lanes.mean(axis=0) @ (rounded - exact)
            exact[:] = rounded
    return parameters | {"output": output - parameters["shared_output"], "tempo": tempo}


def rounded_together(weights: Floats, covariance: NDArray[Any]) -> NDArray[Any]:
    """One at a time, the liveliest lane first, and the rest refitted by least squares."""
    order = np.argsort(-covariance.diagonal())
    damped = covariance[np.ix_(order, order)] + DAMPING * np.eye(len(order))
    shares, left = np.linalg.cholesky(np.linalg.inv(damped)).T, weights[order].astype(float)
    for lane, row in enumerate(shares):
        nearest = np.rint(left[lane]).clip(-MAX_OUTPUT_WEIGHT, MAX_OUTPUT_WEIGHT)
        left += (nearest - left[lane]) / row[lane] * row
    return np.asarray(np.rint(left[np.argsort(order)]))
