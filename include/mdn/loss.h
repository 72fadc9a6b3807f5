/* The mixture loss alone, for callers who bring their own network. */
#ifndef MDN_LOSS_H
#define MDN_LOSS_H

#include "status.h"
#include "types.h"

MDN_BEGIN_DECLS

/**
 * The raw outputs that a network needs for one row. With K components and T targets they are K
 * logits, means [K][T] and raw scales [K][T]; then, for a full covariance, the entries below the
 * diagonal of each Cholesky factor, row by row, [K][T (T - 1) / 2]. Returns 0 past the limits.
 */
MDN_API size_t mdn_mixture_n_outputs(size_t n_components, size_t n_targets,
                                     mdn_covariance covariance);

/**
 * Writes the negative log-likelihood of each row of y[n_rows][T] to nll[n_rows], where a scale is
 * softplus(raw) + min_scale. Unless it is NULL, `gradient` gets the derivative of each row's loss
 * by each of its raw outputs; `capacity` is its size.
 */
MDN_API mdn_status mdn_mixture_nll(size_t n_components, size_t n_targets, mdn_covariance covariance,
                                   double min_scale, const float *raw, const float *y,
                                   size_t n_rows, float *nll, float *gradient, size_t capacity);

MDN_END_DECLS

#endif
