"""Fits the rational function of vd_scaled_tail() in lib/kernels/vector/double_math.h.

Prints its coefficients, highest power first, and its largest relative error on [0, 1e6].
"""

import mpmath as mp

mp.mp.dps = 60
DEGREE = 9  # Of the denominator; the function falls as 1 / a, so the numerator has one less.
N_NODES = 120


def scaled_tail(a):
    return mp.ncdf(-a) * mp.exp(a * a / 2)


def fit():
    """Least squares on P - f Q, reweighted until it is the relative error of P / Q, with P(0) = 1/2."""
    nodes = [4 * mp.tan(mp.pi * (i + 0.5) / (2 * N_NODES)) ** 2 for i in range(N_NODES)]
    values = [scaled_tail(a) for a in nodes]
    bottom = [mp.binomial(DEGREE, j) / 4**j for j in range(DEGREE, -1, -1)]
    for _ in range(6):
        rows, right = [], []
        for a, f in zip(nodes, values):
            weight = 1 / (f * mp.polyval(bottom, a))
            rows.append(
                [weight * a**j for j in range(DEGREE - 1, 0, -1)]
                + [-weight * f * a**j for j in range(DEGREE, 0, -1)]
            )
            right.append(weight * (f - 0.5))
        solution = list(mp.qr_solve(mp.matrix(rows), mp.matrix(right))[0])
        top, bottom = solution[: DEGREE - 1] + [0.5], solution[DEGREE - 1 :] + [1]
    return [float(c) for c in top], [float(c) for c in bottom]


top, bottom = fit()
points = [mp.mpf(10) ** (i / 100) for i in range(-400, 601)]
print(top, bottom, sep="\n")
print(float(max(abs(mp.polyval(top, a) / mp.polyval(bottom, a) / scaled_tail(a) - 1) for a in points)))
