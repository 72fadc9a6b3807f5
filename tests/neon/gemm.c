#include "tensor/gemm.h"

/* Without OpenBLAS, which the NEON kernels never call. */
void mdn_gemm(const mdn_kernels *kernels, const mdn_product *product)
{
    kernels->gemm(product);
}
