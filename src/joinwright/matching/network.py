"""Running the scorer's small networks.

The loops add in a fixed order, which BLAS does not promise, so a score is the same to the last
bit at any thread count.
"""

from collections.abc import Sequence

import numpy as np

from joinwright.text.intrinsics import weighted_sum
from joinwright.text.kernels import Array, kernel

#: Weights (inputs by outputs) and biases.
Layer = tuple[Array, Array]

_add_64, _add_32, _add_16, _add_1 = map(weighted_sum, (64, 32, 16, 1))


def run(layers: Sequence[Layer], inputs: Array) -> Array:
    """Dense layers, with a ReLU between each two."""
    for depth, (weights, biases) in enumerate(layers):
        if inputs.shape[1] != len(weights):
            raise ValueError("The scorer's weights were fitted to other features. Retrain it.")
        outputs = np.empty((len(inputs), len(biases)), np.float32)
        factors, used = (np.empty(len(weights), kind) for kind in (np.float32, np.int64))
        inputs, biases = (np.ascontiguousarray(array, np.float32) for array in (inputs, biases))
        _dense(inputs, _aligned(weights), biases, depth > 0, factors, used, outputs)
        inputs = outputs
    return inputs


def _aligned(weights: Array) -> Array:
    """A copy that starts where a cache line does, or every load would straddle two."""
    room = np.empty(weights.size + 16, np.float32)
    copy = room[-room.ctypes.data // 4 % 16 :][: weights.size].reshape(weights.shape)
    copy[:] = weights
    return copy


def beside_maxima(inputs: Array, sizes: Array) -> Array:
    """Each row, followed by the column maxima of its run of rows."""
    out = np.empty((len(inputs), 2 * inputs.shape[1]), np.float32)
    _pool(inputs, sizes, out)
    return out


@kernel
def _dense(
    inputs: Array,
    weights: Array,
    biases: Array,
    relu: bool,
    factors: Array,
    used: Array,
    out: Array,
) -> None:
    for row in range(len(inputs)):
        given, total, count = inputs[row], out[row], 0
        # About half of the inputs are zero, and skipping them halves the work.
        for at in range(len(given)):
            factors[count], used[count] = given[at], at
            count += (given[at] > 0) | ((given[at] < 0) & (not relu))
        done = 0
        while done < len(total):
            if len(total) - done >= 64:
                _add_64(factors, used[:count], weights, biases, total, done)
                done += 64
            elif len(total) - done >= 32:
                _add_32(factors, used[:count], weights, biases, total, done)
                done += 32
            elif len(total) - done >= 16:
                _add_16(factors, used[:count], weights, biases, total, done)
                done += 16
            else:
                _add_1(factors, used[:count], weights, biases, total, done)
                done += 1


@kernel
def _pool(inputs: Array, sizes: Array, out: Array) -> None:
    start, width = 0, inputs.shape[1]
    for size in sizes:
        for row in range(start, start + size):
            for unit in range(width):
                out[row, unit] = inputs[row, unit]
                above = out[row - 1, width + unit] if row > start else inputs[row, unit]
                out[row, width + unit] = max(above, inputs[row, unit])
        for row in range(start, start + size - 1):
            for unit in range(width, 2 * width):
                out[row, unit] = out[start + size - 1, unit]
        start += size
