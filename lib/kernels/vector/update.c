/* The passes over gradients and weights between one batch and the next. */
#include "kernels/vector/float_math.h"

void MDN_KERNEL(column_sums)(size_t n_rows, size_t n, const float *a, const float *factor,
                             size_t stride, const float *start, float *sums)
{
    enum { CHAINS = 4 };
    for (size_t j = 0; j < n; j += MDN_LANES) {
        vf sum[CHAINS] = {start ? vf_load(start + j) : vf_splat(0)};
        for (size_t row = 0; row < n_rows; row += CHAINS) {
            MDN_UNROLL
            for (size_t i = 0; i < CHAINS; i++) {
                size_t at = (row + i) * stride + j;
                if (row + i < n_rows)
                    sum[i] += factor ? vf_load(a + at) * vf_load(factor + at) : vf_load(a + at);
            }
        }
        vf_store(sums + j, (sum[0] + sum[1]) + (sum[2] + sum[3]));
    }
}

float MDN_KERNEL(sum_parts)(size_t n, size_t n_parts, size_t stride, float *parts)
{
    vf squares = vf_splat(0);
    for (size_t i = 0; i < n; i += MDN_LANES) {
        vf sum = vf_load(parts + i);
        for (size_t part = 1; part < n_parts; part++)
            sum += vf_load(parts + part * stride + i);
        vf_store(parts + i, sum);
        squares += sum * sum;
    }
    return vf_sum(squares);
}

void MDN_KERNEL(blend)(size_t n, float a, const float *x, float b, float *y)
{
    for (size_t i = 0; i < n; i += MDN_LANES)
        vf_store(y + i, a * vf_load(x + i) + b * vf_load(y + i));
}

void MDN_KERNEL(adam)(size_t n, const mdn_adam *settings, const float *gradient, float *m, float *v,
                      float *w)
{
    const mdn_adam s = *settings;
    for (size_t i = 0; i < n; i += MDN_LANES) {
        vf weight = vf_load(w + i);
        vf g = s.gradient_scale * vf_load(gradient + i) + s.l2 * weight;
        vf mean = s.beta1 * vf_load(m + i) + (1 - s.beta1) * g;
        vf square = s.beta2 * vf_load(v + i) + (1 - s.beta2) * g * g;
        vf_store(m + i, mean);
        vf_store(v + i, square);
        vf_store(w + i,
                 s.keep * weight - s.rate * mean / (s.v_scale * vf_sqrt(square) + s.epsilon));
    }
}
