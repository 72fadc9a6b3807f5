#ifndef MDN_TENSOR_GEMM_H
#define MDN_TENSOR_GEMM_H

#include "kernels/kernels.h"

/*
 * A matrix product for training, by the kernel or by OpenBLAS, whichever is faster. Unlike the
 * kernel's, its bits for a row may depend on the other rows, so prediction does not use it.
 */
void mdn_gemm(const mdn_kernels *kernels, const mdn_product *product);

#endif
