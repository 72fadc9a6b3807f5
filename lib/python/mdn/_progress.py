"""What training has done so far, and one line that shows it."""

import math
import sys
from typing import NamedTuple

from ._arguments import encode
from ._library import lib, result
from ._prototypes import DOUBLE

_BAR_WIDTH = 20


class Progress(NamedTuple):
    """The state of training. Losses are in standardised units, and NaN until they are known."""

    epoch: int
    epochs: int
    progress: float
    training_loss: float
    validation_loss: float
    best_epoch: int
    best_loss: float


def read_progress(trainer: object) -> Progress:
    kinds = Progress.__annotations__.items()
    return Progress._make(
        kind(result(DOUBLE, lib.trainer_statistic, trainer, encode(name))) for name, kind in kinds
    )


def someone_is_watching() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Bar:
    """A line on standard error that is drawn over itself."""

    def __init__(self) -> None:
        self._line = ""

    def draw(self, state: Progress) -> None:
        filled = "#" * round(_BAR_WIDTH * state.progress)
        line = f"[{filled:-<{_BAR_WIDTH}}] epoch {state.epoch}/{state.epochs}"
        for name, loss in ("loss", state.training_loss), ("validation", state.validation_loss):
            if not math.isnan(loss):
                line += f"  {name} {loss:.4f}"
        if line != self._line:
            print(f"\r{line:<{len(self._line)}}", end="", file=sys.stderr, flush=True)
            self._line = line

    def close(self) -> None:
        if self._line:
            print(file=sys.stderr)
