import pytest

import mdn
from support import QUICK, line


@pytest.fixture(scope="session")
def model():
    """Three inputs and one target. Tests must not change it."""
    return mdn.fit(*line(2000), **QUICK)


@pytest.fixture(scope="session")
def joint_model():
    """The second target is the first plus a little noise."""
    X, y = line(2000)
    return mdn.fit(X, {"a": y, "b": y + 0.02 * line(2000, seed=9)[1]}, covariance="full", **QUICK)
