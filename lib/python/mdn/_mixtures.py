"""Where a distribution's rows live: in one mdn_distribution, or made a piece at a time."""

import threading
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arguments import Array, address
from ._library import Handle, failure, lib, prepare
from ._outputs import empty
from ._prototypes import COVARIANCES
from .errors import Error

# So few rows are copied through a fixed place, which lets their calls be prepared.
FEW_ROWS = 64

# Gets a handle, the number of its first row, and its rows of each array.
Step: TypeAlias = Callable[..., None]


_Prepared: TypeAlias = tuple[Callable[[], int], Array]  # A call, and where it writes.


class Layout:
    """The shapes of one row's answers. A lone target has no axis."""

    def __init__(self, handle: Handle, names: tuple[str, ...] | None) -> None:
        self.names = names
        self.n_components: int = lib.distribution_n_components(handle)
        self.n_targets: int = lib.distribution_n_targets(handle)
        self.covariance: str = COVARIANCES[lib.distribution_covariance_kind(handle)]
        self.targets: tuple[int, ...] = (self.n_targets,) if self.n_targets > 1 else ()
        self.weights = (self.n_components,)
        self.means = (self.n_components, *self.targets)
        self.components = {
            "distribution_weights": self.weights,
            "distribution_means": self.means,
            "distribution_scales": self.means,
        }
        n_scales = self.n_targets * (self.n_targets + 1) // 2
        if self.covariance == "diagonal":
            n_scales = self.n_targets
        self.row_bytes = 8 * self.n_components * (1 + self.n_targets + n_scales)


class Source(Protocol):
    """The mixtures of `n_rows` rows."""

    n_rows: int
    layout: Layout
    threads: int

    def each(self, step: Step, *arrays: NDArray[Any]) -> None:
        """Runs `step` on every piece, in order, with that piece to itself."""

    def read(self, query: str, shape: tuple[int, ...]) -> Array:
        """The answers, each of `shape`, to the C function `query`, which takes no argument."""

    def components(self) -> tuple[Array, Array, Array]:
        """The weights, means and scales."""

    def derive(self, make: Callable[["Mixtures", slice], "Mixtures"]) -> "Source":
        """The source whose pieces `make` builds from this one's and their rows."""


def _read(source: Source, query: str, shape: tuple[int, ...]) -> Array:
    function = getattr(lib, query)
    out = empty((source.n_rows, *shape))
    source.each(lambda handle, _, part: function(handle, address(part), part.size), out)
    return out


def _read_components(source: Source) -> tuple[Array, Array, Array]:
    """In one pass, since a piece is predicted anew for each."""

    def step(handle: Handle, _: int, *parts: Array) -> None:
        for query, part in zip(source.layout.components, parts, strict=True):
            getattr(lib, query)(handle, address(part), part.size)

    weights, means, scales = (empty((source.n_rows, *s)) for s in source.layout.components.values())
    source.each(step, weights, means, scales)
    return weights, means, scales


class Mixtures:
    """One mdn_distribution. Queries share its scratch space, so they take turns."""

    def __init__(
        self, handle: Handle, n_rows: int, names: tuple[str, ...] | None, threads: int
    ) -> None:
        if n_rows > 1:
            lib.distribution_set_threads(handle, threads)
        self.handle = handle
        self.n_rows = self.capacity = n_rows
        self.layout = Layout(handle, names)
        self.threads = threads
        self.lock = threading.RLock()
        self._prepared: dict[str, _Prepared] = {}
        self._component_calls: list[_Prepared] = []

    @classmethod
    def new(
        cls,
        n_rows: int,
        shape: tuple[int, int, int],
        names: tuple[str, ...] | None = None,
        threads: int = 0,
    ) -> "Mixtures":
        """Makes room for mixtures whose `shape` is components, targets and covariance."""
        make = lib.distribution_new_mixture
        handle = Handle(lib.distribution_free, make, max(n_rows, 1), *shape)
        return cls(handle, n_rows, names, threads)

    def each(self, step: Step, *arrays: NDArray[Any]) -> None:
        with self.lock:
            step(self.handle, 0, *arrays)

    def read(self, query: str, shape: tuple[int, ...]) -> Array:
        if self.capacity > FEW_ROWS:
            return _read(self, query, shape)
        call, out = self._prepared.get(query) or self._prepare(query, shape)
        with self.lock:
            if status := call():
                raise failure(status)
            return (out if self.n_rows == self.capacity else out[: self.n_rows]).copy()

    def components(self) -> tuple[Array, Array, Array]:
        if self.capacity > FEW_ROWS:
            return _read_components(self)
        if not self._component_calls:
            self._component_calls = [self._prepare(*q) for q in self.layout.components.items()]
        (get_weights, weights), (get_means, means), (get_scales, scales) = self._component_calls
        with self.lock:
            if status := get_weights() or get_means() or get_scales():
                raise failure(status)
            if (n := self.n_rows) == self.capacity:
                return weights.copy(), means.copy(), scales.copy()
            return weights[:n].copy(), means[:n].copy(), scales[:n].copy()

    def _prepare(self, query: str, shape: tuple[int, ...]) -> _Prepared:
        out = np.empty((self.capacity, *shape))
        self._prepared[query] = prepared = (
            prepare(query, self.handle, out.ctypes.data, out.size),
            out,
        )
        return prepared

    def derive(self, make: Callable[["Mixtures", slice], "Mixtures"]) -> Source:
        return make(self, slice(None))


class Lease:
    """Keeps mixtures from being reused for as long as it lives."""


class Pieces:
    """Rows too many to keep: every query makes their mixtures again, `size` rows at a time."""

    def __init__(self, n_rows: int, size: int, make: Callable[[slice, Lease], Mixtures]) -> None:
        first = make(slice(0, 1), Lease())
        self.n_rows = n_rows
        self.layout = first.layout
        self.threads = first.threads
        self._size = size
        self._make = make

    def each(self, step: Step, *arrays: NDArray[Any]) -> None:
        for start in range(0, self.n_rows, self._size):
            rows, lease = slice(start, start + self._size), Lease()
            try:
                piece = self._make(rows, lease)
                step(piece.handle, start, *(array[rows] for array in arrays))
            except Error as error:
                if start:
                    error.args = (f"{error} (rows are counted from index {start})",)
                raise

    def read(self, query: str, shape: tuple[int, ...]) -> Array:
        return _read(self, query, shape)

    def components(self) -> tuple[Array, Array, Array]:
        return _read_components(self)

    def derive(self, make: Callable[[Mixtures, slice], Mixtures]) -> Source:
        def make_piece(rows: slice, lease: Lease) -> Mixtures:
            return make(self._make(rows, lease), rows)

        return Pieces(self.n_rows, self._size, make_piece)
