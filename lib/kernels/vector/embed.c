/* Ramps and waves: features that let the first layer bend sharply along one input. */
#include "kernels/vector/float_math.h"

/* Repeats each input. Later stores overwrite what earlier ones wrote past their share. */
static void spread(const mdn_embedding *job)
{
    const mdn_embedding e = *job;
    for (size_t row = 0; row < e.n_rows; row++) {
        float *out = e.out + row * e.out_stride;
        for (size_t input = 0; input < e.n_inputs; input++, out += e.n_each)
            for (size_t j = 0; j < e.n_each; j += MDN_LANES)
                vf_store(out + j, vf_splat(e.x[row * e.x_stride + input]));
    }
}

void MDN_KERNEL(embed)(const mdn_embedding *job)
{
    spread(job);
    const mdn_embedding e = *job;
    const size_t n = e.n_inputs * e.n_each;
    for (size_t j = 0; j < n; j += MDN_LANES) {
        const vf gain = vf_load(e.gains + j), offset = vf_load(e.offsets + j);
        const vi used = MDN_EACH_LANE(vi, (int32_t)i) < (int32_t)(n - j);
        for (size_t row = 0; row < e.n_rows; row++) {
            float *out = e.out + row * e.out_stride + j;
            vf x = vf_keep(used, vf_load(out)), argument = gain * x + offset, cosine;
            if (!e.waves) {
                vf_store(out, vf_clamp(argument, -1, 1));
                continue;
            }
            vf_store(out, vf_sin(argument, &cosine));
            if (e.slopes) {
                vf_store(e.arguments + row * e.slopes_stride + j, x);
                vf_store(e.slopes + row * e.slopes_stride + j, cosine);
            }
        }
    }
}
