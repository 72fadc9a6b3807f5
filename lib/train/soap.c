#include "train/soap.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "tensor/gemm.h"

/* Steps between additions to the moments, and between turns of the bases. */
enum { OBSERVE_EVERY = 4, REFRESH_EVERY = 32 };

static size_t square_floats(size_t size)
{
    return size * mdn_padded(size);
}

static float *init_side(mdn_soap_side *side, float *memory)
{
    side->moments = memory;
    side->basis = memory + square_floats(side->size);
    for (size_t i = 0; i < side->size; i++)
        side->basis[i * mdn_padded(side->size) + i] = 1;
    return side->basis + square_floats(side->size);
}

/* A basis costs the cube of its size: too much for the long side of a thin layer, or a huge one. */
static size_t rotated_size(size_t size, size_t other)
{
    return size <= mdn_min(mdn_max(320, 2 * other), 1100) ? size : 0;
}

mdn_status mdn_soap_init(mdn_soap *soap, const mdn_kernels *kernels, const mdn_layer *layer)
{
    *soap = (mdn_soap){.kernels = kernels,
                       .n_rows = layer->n_in + 1,
                       .n_columns = layer->n_out,
                       .stride = layer->stride};
    soap->left.size = rotated_size(soap->n_rows, soap->n_columns);
    soap->right.size = rotated_size(soap->n_columns, soap->n_rows);
    const size_t n = soap->n_rows * soap->stride,
                 larger = mdn_max(soap->left.size, soap->right.size);
    const size_t n_sides = 2 * (square_floats(soap->left.size) + square_floats(soap->right.size));
    soap->memory = mdn_alloc_aligned(n_sides + 2 * n + square_floats(larger), sizeof(float));
    if (!soap->memory)
        return MDN_ERR_MEMORY;
    soap->rotated = init_side(&soap->right, init_side(&soap->left, soap->memory));
    soap->between = soap->rotated + n;
    soap->scratch = soap->between + n;
    return MDN_OK;
}

/* Sets `to`, or adds to it, a product shaped as G; or `from` itself if that side is not rotated. */
static void multiply(const mdn_soap *soap, mdn_product product, const float *from, bool add,
                     float *to)
{
    if (product.k == 0) {
        const size_t n = soap->n_rows * soap->stride;
        if (add)
            soap->kernels->blend(n, 1, from, 1, to);
        else
            memcpy(to, from, n * sizeof *to);
        return;
    }
    product.m = soap->n_rows;
    product.n = soap->n_columns;
    product.start = add ? to : NULL;
    product.start_stride = product.c_stride = soap->stride;
    product.c = to;
    mdn_gemm(soap->kernels, &product);
}

/* Sets `to` to L from R^T, or going `back` to L^T from R. With `add`, adds to it. */
static void rotate(const mdn_soap *soap, const float *from, bool back, bool add, float *to)
{
    const mdn_soap_side *left = &soap->left, *right = &soap->right;
    multiply(soap,
             (mdn_product){.k = right->size,
                           .a = from,
                           .a_stride = soap->stride,
                           .b = right->basis,
                           .b_stride = soap->stride,
                           .b_transposed = !back},
             from, false, soap->between);
    multiply(soap,
             (mdn_product){.k = left->size,
                           .a = left->basis,
                           .a_stride = mdn_padded(left->size),
                           .a_transposed = back,
                           .b = soap->between,
                           .b_stride = soap->stride},
             soap->between, add, to);
}

static void observe(const mdn_soap *soap, const mdn_soap_side *side, const float *gradient)
{
    const bool is_left = side == &soap->left;
    const size_t stride = mdn_padded(side->size);
    const mdn_product product = {
        .m = side->size,
        .n = side->size,
        .k = is_left ? soap->n_columns : soap->n_rows,
        .a = gradient,
        .a_stride = soap->stride,
        .a_transposed = !is_left,
        .b = gradient,
        .b_stride = soap->stride,
        .b_transposed = is_left,
        .start = side->moments,
        .start_stride = stride,
        .c = side->moments,
        .c_stride = stride,
    };
    mdn_gemm(soap->kernels, &product);
}

static float trace_of(const mdn_soap_side *side)
{
    float trace = 0;
    for (size_t i = 0; i < side->size; i++)
        trace += side->moments[i * mdn_padded(side->size) + i];
    return trace;
}

/*
 * One step of power iteration, on moments / trace + shift I. The shift keeps the directions that no
 * gradient has touched from being lost to rounding. An exact eigendecomposition trains no better.
 */
static void refresh(const mdn_soap *soap, mdn_soap_side *side, float decay)
{
    const float shift = 1e-5F, trace = trace_of(side);
    if (!(trace > 1e-30F && trace < 1e30F))
        return;
    const size_t size = side->size, stride = mdn_padded(size), n = square_floats(size);
    const mdn_product product = {
        .m = size,
        .n = size,
        .k = size,
        .a = side->basis,
        .a_stride = stride,
        .b = side->moments,
        .b_stride = stride,
        .c = soap->scratch,
        .c_stride = stride,
    };
    mdn_gemm(soap->kernels, &product);
    for (size_t at = 0; at < n; at += stride) /* By rows: the other side has used the padding. */
        soap->kernels->blend(size, 1 / trace, soap->scratch + at, shift, side->basis + at);
    soap->kernels->orthonormalize(size, side->basis);
    soap->kernels->blend(n, 0, side->moments, decay, side->moments);
}

/* The bases move fast at first, so refreshes start out close together. */
static bool is_refresh(size_t step)
{
    return step % REFRESH_EVERY == 0 || (step & (step - 1)) == 0;
}

void mdn_soap_step(mdn_soap *soap, size_t step, const mdn_adam *adam, float *gradient, float *m,
                   float *v, float *weights)
{
    const size_t n = soap->n_rows * soap->stride;
    mdn_adam inner = *adam;
    if (step % OBSERVE_EVERY == 0 || step < REFRESH_EVERY) {
        soap->kernels->blend(n, 0, gradient, adam->gradient_scale, gradient);
        inner.gradient_scale = 1;
        observe(soap, &soap->left, gradient);
        observe(soap, &soap->right, gradient);
    }
    if (is_refresh(step)) {
        /* The mean moves to the new bases. The squares stay, since the bases turn only a little. */
        const float decay = powf(adam->beta2, (float)mdn_min(step, REFRESH_EVERY));
        rotate(soap, m, true, false, soap->rotated);
        refresh(soap, &soap->left, decay);
        refresh(soap, &soap->right, decay);
        rotate(soap, soap->rotated, false, false, m);
    }

    /* With `keep` 0, the kernel leaves the step itself in place of the weights. */
    inner.keep = 0;
    rotate(soap, gradient, false, false, soap->rotated);
    soap->kernels->adam(n, &inner, soap->rotated, m, v, soap->rotated);
    if (adam->keep != 1)
        soap->kernels->blend(n, 0, weights, adam->keep, weights);
    rotate(soap, soap->rotated, true, true, weights);
}
