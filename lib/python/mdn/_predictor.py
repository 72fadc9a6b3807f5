"""Takes any table to a Distribution by the shortest road."""

import threading
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._builder import Schema
from ._library import Handle, lib, sized
from ._mixtures import Lease, Mixtures, Pieces
from ._rooms import Rooms
from .dataset import Dataset, Table, as_dataset
from .distribution import Distribution
from .errors import warn

# Mixtures larger than the first are not kept, but made for each query in pieces of the second.
MAX_WHOLE_BYTES = 512 << 20
PIECE_BYTES = 16 << 20

_new_distribution = Distribution.__new__


class Predictor:
    """Serves one model, to one thread at a time."""

    def __init__(self, model: Handle, schema: Schema, threads: int) -> None:
        self.threads = threads
        self._schema = schema
        self._rooms = Rooms(model, threads)
        # An array holds a category's values, where the library's arrays hold its codes.
        width = -1 if schema.categories else self._rooms.n_inputs
        self._row_shapes: Sequence[tuple[int, ...]] = ((1, width), (width,))
        self._width = (width,)

    def predict(self, X: Table) -> Distribution:
        answer = _new_distribution(Distribution)
        numeric = type(X) is np.ndarray and X.dtype.kind in "fiub"
        if numeric and X.shape in self._row_shapes:
            answer._source, unanswered = self._rooms.predict_row(X, answer)
            if unanswered:
                _warn_of_gaps(unanswered=1)
            return answer

        rows = X if numeric and X.shape[1:] == self._width else self._convert(X)
        if len(rows) * self._rooms.row_bytes > MAX_WHOLE_BYTES:
            answer._source = self._in_pieces(rows)
        else:
            answer._source = mixtures = self._rooms.predict(rows, answer)
            _warn_of_gaps(**_count_gaps(mixtures.handle))
        return answer

    def _convert(self, X: Table) -> NDArray[Any] | Dataset:
        if isinstance(X, np.memmap):
            X = np.asarray(X)
        if type(X) is np.ndarray and X.dtype.kind in "fiub":
            if X.shape[1:] == self._width:
                return X
            if X.ndim == 1 and self._width == (1,):
                return X[:, None]
        return as_dataset(X, None, None, None, self._schema)

    def _in_pieces(self, rows: NDArray[Any] | Dataset) -> Pieces:
        """The model and the rows are copied, so that the answer stays as it is if they change."""
        contents = sized(lib.model_save_memory, self._rooms.model)
        model = Handle(lib.model_free, lib.model_load_memory, contents, len(contents))
        rooms, lock = Rooms(model, self.threads), threading.Lock()
        take = rows.select if isinstance(rows, Dataset) else rows.copy().__getitem__

        def make(piece: slice, lease: Lease) -> Mixtures:
            with lock:
                return rooms.predict(take(piece), lease)

        pieces = Pieces(len(rows), max(PIECE_BYTES // rooms.row_bytes, 1), make)
        gaps: Counter[str] = Counter()
        pieces.each(lambda handle, _: gaps.update(_count_gaps(handle)))
        _warn_of_gaps(**gaps)
        return pieces


def _count_gaps(handle: Handle) -> dict[str, int]:
    return {
        "unanswered": lib.distribution_n_unanswered(handle),
        "unseen": lib.distribution_n_unseen(handle),
    }


def _warn_of_gaps(unanswered: int = 0, unseen: int = 0) -> None:
    if unanswered:
        reason = "they lack an input that was never missing in training"
        warn([f"rows whose answers are NaN, because {reason}: {unanswered}"])
    if unseen:
        warn([f"cells with a level that training never saw, treated as rare: {unseen}"])
