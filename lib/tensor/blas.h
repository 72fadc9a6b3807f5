/* What gemm.c and linalg.c share: Debian's serial OpenBLAS is wrong when two threads call it. */
#ifndef MDN_TENSOR_BLAS_H
#define MDN_TENSOR_BLAS_H

void mdn_blas_enter(void);
void mdn_blas_leave(void);

#endif
