/* exp and log for vectors of doubles. NaN goes through both. */
#ifndef MDN_KERNELS_VECTOR_DOUBLE_MATH_H
#define MDN_KERNELS_VECTOR_DOUBLE_MATH_H

#include <math.h>

#include "kernels/vector/vector.h"

/* Relative error under 1e-14. Gives 0 below -708, so never a denormal, and stops at exp(709). */
MDN_INLINE vd vd_exp(vd x)
{
    const double rounder = 0x1.8p52; /* Adding it leaves the nearest integer in the low bits. */
    vd clamped = vd_min(vd_splat(709), vd_max(vd_splat(-708), x));
    vd shifted = clamped * M_LOG2E + rounder, n = shifted - rounder;
    vd r = clamped - n * 0x1.62e42fefp-1 - n * 0x1.473de6af278edp-34;

    /* Taylor's series on |r| <= ln(2) / 2, even and odd terms apart for a shorter chain. */
    vd r2 = r * r;
    vd even =
        ((((r2 * (1. / 3628800) + 1. / 40320) * r2 + 1. / 720) * r2 + 1. / 24) * r2 + .5) * r2 + 1;
    vd odd =
        ((((r2 * (1. / 39916800) + 1. / 362880) * r2 + 1. / 5040) * r2 + 1. / 120) * r2 + 1. / 6) *
            r2 +
        1;
    vd power = (vd)(((vul)shifted + 1023) << 52);
    return vd_keep(~(vl)(x < -708), (even + r * odd) * power);
}

/* For positive normal numbers. Relative error under 1e-14. */
MDN_INLINE vd vd_log(vd x)
{
    /* x = 2^e m with m in [sqrt(1/2), sqrt(2)), and log(m) = 2 atanh((m - 1) / (m + 1)). */
    const uint64_t one = 0x3FF0000000000000U, root_half = 0x3FE6A09E667F3BCDU;
    vul biased = ((vul)x + (one - root_half)) >> 52;
    vd m = (vd)((vul)x - (biased << 52) + one);
    vd e = (vd)(biased | (vul)vd_splat(0x1p52)) - (0x1p52 + 1023);
    vd s = (m - 1) / (m + 1), s2 = s * s, s4 = s2 * s2;
    vd even = (((s4 * (2. / 17) + 2. / 13) * s4 + 2. / 9) * s4 + 2. / 5) * s4 + 2;
    vd odd = ((s4 * (2. / 15) + 2. / 11) * s4 + 2. / 7) * s4 + 2. / 3;
    return e * M_LN2 + s * (even + s2 * odd) + x * 0;
}

#endif
