"""Takes any table to a Distribution by the shortest road."""

import threading
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import as_array
from ._builder import Schema
from ._library import Handle, lib, sized
from ._mixtures import FEW_ROWS, Lease, Mixtures, Pieces
from ._rooms import Rooms, count_gaps, warn_of_gaps
from .dataset import Dataset, Table, as_dataset
from .distribution import Distribution

# Mixtures larger than the first are not kept, but made for each query in pieces of the second.
MAX_WHOLE_BYTES = 512 << 20
PIECE_BYTES = 16 << 20

_ndarray, _new_distribution = np.ndarray, Distribution.__new__


class Predictor:
    """Serves one model, to one thread at a time."""

    def __init__(self, model: Handle, schema: Schema, threads: int) -> None:
        self.threads = threads
        self._schema = schema
        self._rooms = Rooms(model, threads)
        # An array holds a category's values, where the library's arrays hold its codes.
        self._width = -1 if schema.categories else self._rooms.n_inputs

    def predict(self, X: Table) -> Distribution:
        rows = self._as_rows(X)
        answer = _new_distribution(Distribution)
        if len(rows) <= FEW_ROWS and type(rows) is _ndarray:
            answer._source = self._rooms.predict_few(rows, answer)
        elif len(rows) * self._rooms.row_bytes <= MAX_WHOLE_BYTES:
            answer._source = mixtures = self._rooms.predict(rows, answer)
            warn_of_gaps(**count_gaps(mixtures.handle))
        else:
            answer._source = self._in_pieces(rows)
        return answer

    def _as_rows(self, X: Table) -> NDArray[Any] | Dataset:
        """A matrix of numbers that the library can read as it is, or else a dataset."""
        if type(X) is _ndarray and X.dtype.kind in "fiub":
            if X.ndim == 2 and X.shape[1] == self._width:
                return X
            if X.ndim == 1 and self._width in (1, len(X)):
                return X[:, None] if self._width == 1 else X[None]
        elif isinstance(X, np.memmap):
            return self._as_rows(np.asarray(X))
        elif isinstance(X, list | tuple) and (array := as_array(X)).dtype.kind in "fiub":
            return self._as_rows(array)
        return as_dataset(X, None, None, None, self._schema)

    def _in_pieces(self, rows: NDArray[Any] | Dataset) -> Pieces:
        """The model and the rows are copied, so that the answer stays as it is if they change."""
        contents = sized(lib.model_save_memory, self._rooms.model)
        model = Handle(lib.model_free, lib.model_load_memory, contents, len(contents))
        rooms, lock = Rooms(model, self.threads), threading.RLock()
        take = rows.select if isinstance(rows, Dataset) else rows.copy().__getitem__

        def make(piece: slice, lease: Lease) -> Mixtures:
            with lock:
                return rooms.predict(take(piece), lease)

        pieces = Pieces(len(rows), max(PIECE_BYTES // rooms.row_bytes, 1), make)
        gaps: Counter[str] = Counter()
        pieces.each(lambda handle, _: gaps.update(count_gaps(handle)))
        warn_of_gaps(**gaps)
        return pieces
