"""Prediction into distributions that are used again once nobody holds their answers."""

import weakref
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import ELEMENT_TYPES, address
from ._library import Handle, failure, lib, prepare, texts
from ._mixtures import Lease, Mixtures
from .dataset import Dataset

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
        # One row is copied to a fixed place, so that the call can be prepared.
        self.row = row = np.empty((1, rooms.n_inputs))
        self.predict_row = prepare("predict", model, address(row), 1, row.size, handle)
        self.n_unanswered = prepare("distribution_n_unanswered", handle)


class Rooms:
    """The latest few distributions of one model, for one thread at a time."""

    def __init__(self, model: Handle, threads: int) -> None:
        self.model = model
        self.targets = tuple(texts(lib.model_target_name, model))
        self.threads = threads
        self.n_inputs: int = lib.model_n_inputs(model)
        self._rooms: deque[_Room] = deque(maxlen=_MAX_ROOMS)
        self.row_bytes = self._take(1, Lease()).mixtures.layout.row_bytes

    def predict_row(self, x: NDArray[Any], lease: Lease) -> tuple[Mixtures, int]:
        """The mixtures of one row of numbers, and 1 if it has no answer."""
        room = self._take(1, lease)
        room.row[...] = x
        if status := room.predict_row():
            raise failure(status)
        return room.mixtures, room.n_unanswered()

    def predict(self, x: NDArray[Any] | Dataset, lease: Lease) -> Mixtures:
        """The mixtures of a dataset, or of a matrix of numbers in the model's order."""
        n_rows = len(x)
        mixtures = self._take(1 << (n_rows - 1).bit_length(), lease).mixtures
        mixtures.n_rows = n_rows
        if isinstance(x, Dataset):
            lib.predict_dataset(self.model, x._handle, mixtures.handle)
            return mixtures
        if x.dtype not in ELEMENT_TYPES or not x.flags.aligned:
            x = x.astype(np.float64)
        layout = ELEMENT_TYPES[x.dtype], *x.shape, *x.strides
        lib.predict_strided(self.model, x.ctypes.data, *layout, mixtures.handle)
        return mixtures

    def _take(self, capacity: int, lease: Lease) -> _Room:
        for room in self._rooms:
            if room.capacity == capacity and room.lease() is None:
                break
        else:
            room = _Room(self, capacity)
            if capacity * room.mixtures.layout.row_bytes <= _MAX_KEPT_BYTES:
                self._rooms.append(room)
        room.lease = weakref.ref(lease)
        return room
