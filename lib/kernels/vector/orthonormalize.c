/* Modified Gram-Schmidt on the rows of a square matrix. */
#include "kernels/vector/float_math.h"

enum { GROUP = 4 };

/* Takes from each of `n_rows` rows its part along the unit vector `basis`. */
MDN_INLINE void project_out(const float *basis, size_t stride, float *rows, size_t n_rows)
{
    vf dots[GROUP] = {{0}};
    for (size_t j = 0; j < stride; j += MDN_LANES) {
        MDN_UNROLL
        for (size_t i = 0; i < n_rows; i++)
            dots[i] += vf_load(basis + j) * vf_load(rows + i * stride + j);
    }
    MDN_UNROLL
    for (size_t i = 0; i < n_rows; i++)
        dots[i] = vf_splat(vf_sum(dots[i]));
    for (size_t j = 0; j < stride; j += MDN_LANES) {
        const vf along = vf_load(basis + j);
        MDN_UNROLL
        for (size_t i = 0; i < n_rows; i++)
            vf_store(rows + i * stride + j, vf_load(rows + i * stride + j) - dots[i] * along);
    }
}

static void normalize(float *row, size_t stride)
{
    vf squares = vf_splat(0);
    for (size_t j = 0; j < stride; j += MDN_LANES)
        squares += vf_load(row + j) * vf_load(row + j);
    float factor = 1 / sqrtf(vf_sum(squares) + 1e-36F);
    for (size_t j = 0; j < stride; j += MDN_LANES)
        vf_store(row + j, factor * vf_load(row + j));
}

void MDN_KERNEL(orthonormalize)(size_t size, float *rows)
{
    const size_t stride = mdn_padded(size);
    for (size_t done = 0; done < size; done++) {
        float *basis = rows + done * stride;
        normalize(basis, stride);
        size_t next = done + 1;
        for (; size - next >= GROUP; next += GROUP)
            project_out(basis, stride, rows + next * stride, GROUP);
        for (; next < size; next++)
            project_out(basis, stride, rows + next * stride, 1);
    }
}
