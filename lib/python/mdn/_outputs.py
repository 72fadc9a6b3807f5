"""Arrays for answers, in memory that is used again once its last view is gone.

malloc hands freed blocks of these sizes back to the system, and touching new pages then costs as
much as a prediction. NumPy already asks for huge pages for the larger ones.
"""

import math
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ._arguments import Array

_MIN_SIZE, _MAX_SIZE = 16 << 10, 2 << 20  # In doubles.


class _Block:
    def __init__(self, size: int) -> None:
        self.memory = np.empty(size)
        self.user: Callable[[], object] = lambda: None


_blocks: deque[_Block] = deque(maxlen=6)


def _claim(size: int) -> _Block:
    for block in _blocks.copy():
        if block.memory.size == size:
            with suppress(ValueError):  # Another thread has it.
                _blocks.remove(block)
                if block.user() is None:
                    return block
                _blocks.append(block)
    return _Block(size)


def empty(shape: tuple[int, ...]) -> Array:
    if not _MIN_SIZE <= (size := math.prod(shape)) <= _MAX_SIZE:
        return np.empty(shape)
    block = _claim(size)
    # An array over a memoryview is the base of all its views, so it lives as long as any of them.
    array = np.frombuffer(block.memory.data)
    block.user = weakref.ref(array)
    _blocks.append(block)
    return array.reshape(shape)
