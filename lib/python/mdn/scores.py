"""How well a model predicts a table."""

from collections.abc import Sequence

import numpy as np

from ._arguments import Array, address, encode
from ._library import Handle, lib, result, texts
from ._prototypes import DOUBLE

_PIT_BINS = 10


class Scores(dict[str, float]):
    """Scores by name, such as "nll", "rmse", "crps" and "coverage_90"."""

    targets: dict[str, dict[str, float]]
    """The same scores for each target alone."""

    pit: dict[str, Array]
    """For each target, the share of rows whose CDF value is in each tenth; ideally 0.1."""


def read_scores(handle: Handle, targets: Sequence[str]) -> Scores:
    def table(target: bytes | None) -> dict[str, float]:
        names = texts(lib.score_name)
        return {
            name: result(DOUBLE, lib.scores_get, handle, encode(name), target) for name in names
        }

    scores = Scores(table(None))
    scores.targets = {target: table(encode(target)) for target in targets}
    scores.pit = {target: np.empty(_PIT_BINS) for target in targets}
    for target, shares in scores.pit.items():
        lib.scores_pit(handle, encode(target), address(shares), _PIT_BINS)
    return scores
