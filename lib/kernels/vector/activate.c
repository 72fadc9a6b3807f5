/* Activations and dropout. */
#include "kernels/vector/float_math.h"

/* Integers that look independent for consecutive counters. */
MDN_INLINE vu scramble(vu x)
{
    x = (x ^ x >> 16) * 0x85EBCA6BU;
    return (x ^ x >> 13) * 0xC2B2AE35U;
}

MDN_INLINE vf activation_of(mdn_activation activation, vf x, vf *slope)
{
    if (activation == MDN_RELU) {
        *slope = vf_keep(x > 0, vf_splat(1));
        return vf_max(vf_splat(0), x);
    }
    if (activation == MDN_SILU) {
        vf gate = vf_sigmoid(x), y = x * gate;
        *slope = gate + y * (1 - gate);
        return y;
    }
    vf y = 2 * vf_sigmoid(2 * x) - 1;
    *slope = 1 - y * y;
    return y;
}

void MDN_KERNEL(activate)(const mdn_activating *job)
{
    const mdn_activating j = *job;
    const uint32_t threshold = (uint32_t)(j.dropout * 0x1p32);
    const vf boost = vf_splat(1 / (1 - j.dropout));
    const vu counter = MDN_EACH_LANE(vu, j.dropout_key + (uint32_t)i);
    for (size_t row = 0; row < j.n_rows; row++) {
        for (size_t i = row * j.stride, end = i + j.n; i < end; i += MDN_LANES) {
            vf slope, y = activation_of(j.activation, vf_load(j.values + i), &slope);
            if (threshold > 0) {
                vf kept = vf_keep(scramble(counter + (uint32_t)i) >= threshold, boost);
                y *= kept;
                slope *= kept;
            }
            vf_store(j.values + i, y);
            if (j.slopes)
                vf_store(j.slopes + i, slope);
        }
    }
}
