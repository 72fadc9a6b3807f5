"""Fits vd_scaled_tail() and vd_quick_excess() of lib/kernels/vector/double_math.h.

Prints each one's coefficients, highest power first, and its largest error.
"""

import mpmath as mp

mp.mp.dps = 60
N_NODES = 120
ANGLES = [mp.pi * (i + 0.5) / (2 * N_NODES) for i in range(N_NODES)]


def least_squares(rows, right):
    return list(mp.qr_solve(mp.matrix(rows), mp.matrix(right))[0])


def scaled_tail(a):
    return mp.ncdf(-a) * mp.exp(a * a / 2)


def excess(a):
    return mp.npdf(a) - a * mp.ncdf(-a)


def fit_scaled_tail(degree):
    """Minimises P - f Q, reweighted until it is the relative error of P / Q, with P(0) = 1/2."""
    nodes = [4 * mp.tan(angle) ** 2 for angle in ANGLES]
    values = [scaled_tail(a) for a in nodes]
    bottom = [mp.binomial(degree, j) / 4**j for j in range(degree, -1, -1)]
    for _ in range(6):
        rows, right = [], []
        for a, f in zip(nodes, values, strict=True):
            weight = 1 / (f * mp.polyval(bottom, a))
            rows.append(
                [weight * a**j for j in range(degree - 1, 0, -1)]
                + [-weight * f * a**j for j in range(degree, 0, -1)]
            )
            right.append(weight * (f - 0.5))
        solution = least_squares(rows, right)
        top, bottom = [*solution[: degree - 1], 0.5], [*solution[degree - 1 :], 1]
    return [float(c) for c in top], [float(c) for c in bottom]


def fit_excess(degree):
    """Fits its 16th root on [0, 8], weighted so that the error is that of the excess itself."""
    nodes = [8 * mp.sin(angle) ** 2 for angle in ANGLES]
    roots = [mp.root(excess(a), 16) for a in nodes]
    rows = [
        [root**15 * a**j for j in range(degree, -1, -1)]
        for a, root in zip(nodes, roots, strict=True)
    ]
    return [float(c) for c in least_squares(rows, [root**16 for root in roots])]


top, bottom = fit_scaled_tail(9)
points = [mp.mpf(10) ** (i / 100) for i in range(-400, 601)]
errors = [mp.polyval(top, a) / mp.polyval(bottom, a) / scaled_tail(a) - 1 for a in points]
print(top, bottom, f"relative error {float(max(map(abs, errors))):.2g}", sep="\n")

root = fit_excess(15)
points = [mp.mpf(i) / 100 for i in range(801)]
errors = [mp.polyval(root, a) ** 16 - excess(a) for a in points]
print(root, f"absolute error {float(max(map(abs, errors))):.2g}", sep="\n")
