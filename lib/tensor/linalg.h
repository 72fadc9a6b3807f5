#ifndef MDN_TENSOR_LINALG_H
#define MDN_TENSOR_LINALG_H

#include <stdbool.h>
#include <stddef.h>

/* The floats of scratch space that mdn_eigenvectors() needs. */
size_t mdn_eigenvectors_scratch(size_t size);

/*
 * Replaces the rows of a symmetric matrix by its unit eigenvectors, smallest eigenvalue first.
 * Returns false, leaving anything there, if LAPACK does not converge.
 */
bool mdn_eigenvectors(size_t size, float *matrix, size_t stride, float *scratch);

#endif
