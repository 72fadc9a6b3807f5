/*
 * The kernels of the network, its loss and its optimizers, in single precision. Every matrix is
 * row-major, with rows padded to a multiple of MDN_PAD floats that kernels may read and write.
 */
#ifndef MDN_KERNELS_NETWORK_H
#define MDN_KERNELS_NETWORK_H

#include <stdint.h>

#include "base/limits.h"
#include "kernels/mixtures.h"

enum { MDN_PAD = 16 };

static inline size_t mdn_padded(size_t n)
{
    return (n + MDN_PAD - 1) / MDN_PAD * MDN_PAD;
}

/* In the order of the options `activation` and `scale_function`. */
typedef enum mdn_activation { MDN_RELU, MDN_SILU, MDN_TANH } mdn_activation;
typedef enum mdn_scale_function { MDN_SOFTPLUS, MDN_EXP } mdn_scale_function;

/* How a network's raw outputs become a mixture in standardised units. */
typedef struct mdn_head {
    mdn_shape shape;
    mdn_scale_function scale_function;
    float min_scale[MDN_MAX_TARGETS];
} mdn_head;

/* Where one member's components go in a pooled mixture, and the way back to the user's units. */
typedef struct mdn_decoding {
    const mdn_mixtures *out;
    size_t first_row; /* A multiple of MDN_BLOCK_ROWS. */
    size_t first_component;
    double log_weight;
    const double *center, *scale; /* [T] */
} mdn_decoding;

/* The floats of scratch space that the kernels `nll` and `decode` need. */
static inline size_t mdn_head_scratch(mdn_shape shape)
{
    return 2 * MDN_PAD * mdn_padded(mdn_shape_n_params(shape));
}

/* X(result, name, (parameters)) */
#define MDN_NETWORK_KERNELS(X)

#endif
