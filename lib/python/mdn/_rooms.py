"""Prediction into distributions that are used again once nobody holds their answers."""

import weakref
from collections import deque
from collections.abc import Callable
from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import ELEMENT_TYPES
from ._library import Handle, failure, lib, prepare, texts
from ._mixtures import FEW_ROWS, Lease, Mixtures
from ._prototypes import SIZE
from .dataset import Dataset
from .errors import warn

_MAX_ROOMS = 4
_MAX_KEPT_BYTES = 128 << 20


class _Room:
    """Mixtures with space for `capacity` rows, which are free when `lease()` is None."""

    def __init__(self, rooms: "Rooms", capacity: int) -> None:
        model = rooms.model
        handle = Handle(lib.distribution_free, lib.distribution_new, model, capacity, borrows=model)
        self.mixtures = Mixtures(handle, capacity, rooms.targets, rooms.threads)
        self.capacity = capacity
        self.lease: Callable[[], object] = lambda: None
        if capacity <= FEW_ROWS:
            self.x = self._space = x = np.empty((capacity, rooms.n_inputs))
            self._n_rows = SIZE(capacity)
            self.predict = prepare(
                "predict", model, x.ctypes.data, self._n_rows, x.shape[1], handle
            )
            self.n_unanswered = prepare("distribution_n_unanswered", handle)

    def resize(self, n_rows: int) -> None:
        if self.capacity <= FEW_ROWS:
            self.mixtures.n_rows = -1  # An interrupt must not leave the three at odds unnoticed.
            self.x, self._n_rows.value = self._space[:n_rows], n_rows
        self.mixtures.n_rows = n_rows


class Rooms:
    """The latest few distributions of one model, for one thread at a time."""

    def __init__(self, model: Handle, threads: int) -> None:
        self.model = model
        self.targets = tuple(texts(lib.model_target_name, model))
        self.threads = threads
        self.n_inputs: int = lib.model_n_inputs(model)
        self._rooms: deque[_Room] = deque(maxlen=_MAX_ROOMS)
        self.row_bytes = self._take(1, Lease()).mixtures.layout.row_bytes

    def predict_few(self, x: NDArray[Any], lease: Lease) -> Mixtures:
        """The mixtures of a matrix of up to FEW_ROWS rows, with a warning of any unanswered."""
        room = self._take(len(x), lease)
        room.x[...] = x
        if status := room.predict():
            raise failure(status)
        if unanswered := room.n_unanswered():
            warn_of_gaps(unanswered)
        return room.mixtures

    def predict(self, x: NDArray[Any] | Dataset, lease: Lease) -> Mixtures:
        """The mixtures of a dataset, or of a matrix of numbers in the model's order."""
        mixtures = self._take(len(x), lease).mixtures
        if isinstance(x, Dataset):
            lib.predict_dataset(self.model, x._handle, mixtures.handle)
            return mixtures
        if x.dtype not in ELEMENT_TYPES or not x.flags.aligned:
            x = x.astype(np.float64)
        layout = ELEMENT_TYPES[x.dtype], *x.shape, *x.strides
        lib.predict_strided(self.model, x.ctypes.data, *layout, mixtures.handle)
        return mixtures

    def _take(self, n_rows: int, lease: Lease) -> _Room:
        capacity = 1 << (n_rows - 1).bit_length()
        for room in self._rooms:
            if room.capacity == capacity and room.lease() is None:
                break
        else:
            room = _Room(self, capacity)
            if capacity * room.mixtures.layout.row_bytes <= _MAX_KEPT_BYTES:
                self._rooms.append(room)
        room.lease = weakref.ref(lease)
        room.mixtures.lock = RLock()  # Ctrl-C may have left the last one held; see Model.predict().
        if room.mixtures.n_rows != n_rows:
            room.resize(n_rows)
        return room


def count_gaps(handle: Handle) -> dict[str, int]:
    return {
        "unanswered": lib.distribution_n_unanswered(handle),
        "unseen": lib.distribution_n_unseen(handle),
    }


def warn_of_gaps(unanswered: int = 0, unseen: int = 0) -> None:
    if unanswered:
        reason = "they lack an input that was never missing in training"
        warn([f"rows whose answers are NaN, because {reason}: {unanswered}"])
    if unseen:
        warn([f"cells with a level that training never saw, treated as rare: {unseen}"])
