"""The mixture loss alone, for callers who bring their own network."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import address, contiguous, count, covariance_code
from ._library import lib
from .errors import LimitError


def n_outputs(components: int, targets: int = 1, covariance: str = "diagonal") -> int:
    """The raw outputs that a network needs for one row."""
    shape = count(components, "components"), count(targets, "targets"), covariance_code(covariance)
    if not (size := lib.mixture_n_outputs(*shape)):
        raise LimitError(f"{components} components of {targets} targets are outside the limits")
    return int(size)


def nll(
    raw: ArrayLike,
    y: ArrayLike,
    components: int,
    *,
    covariance: str = "diagonal",
    min_scale: float = 1e-3,
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each row's negative log-likelihood of `y` (n, T), and its gradient by `raw` (n, outputs).

    A row of `raw` holds K logits, means (K, T) and raw scales (K, T); then, for a full covariance,
    the entries below each Cholesky factor's diagonal. A scale is softplus(raw) + `min_scale`.
    """
    outputs, targets = contiguous(raw, "raw", np.float32), contiguous(y, "y", np.float32)
    if targets.ndim not in (1, 2):
        raise ValueError(f"y has shape {targets.shape}, expected (n,) or (n, T)")
    n_rows, n_targets = (*targets.shape, 1)[:2]
    expected = (n_rows, n_outputs(components, n_targets, covariance))
    if outputs.shape != expected:
        raise ValueError(f"raw has shape {outputs.shape}, expected {expected}")

    losses, gradient = np.empty(n_rows, np.float32), np.empty(expected, np.float32)
    head = int(components), n_targets, covariance_code(covariance), float(min_scale)
    inputs = address(outputs), address(targets), n_rows
    lib.mixture_nll(*head, *inputs, address(losses), address(gradient), gradient.size)
    return losses, gradient
