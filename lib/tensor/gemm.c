#include "tensor/gemm.h"

#include <cblas.h>
#include <pthread.h>

/* Debian's serial build of OpenBLAS gives wrong results when two threads call it at once. */
static pthread_mutex_t serial_blas = PTHREAD_MUTEX_INITIALIZER;

void mdn_gemm(const mdn_kernels *kernels, const mdn_product *product)
{
    const mdn_product *p = product;
    if (kernels->tuned || p->m * p->n * p->k < 32768) {
        kernels->gemm(p);
        return;
    }
    /* With k = 0 the kernel only starts and finishes the sums. */
    mdn_product edge = *p;
    edge.k = 0;
    edge.finish = MDN_FINISH_STORE;
    kernels->gemm(&edge);

    const bool is_serial = openblas_get_parallel() == 0;
    if (is_serial)
        pthread_mutex_lock(&serial_blas);
    cblas_sgemm(CblasRowMajor, p->a_transposed ? CblasTrans : CblasNoTrans,
                p->b_transposed ? CblasTrans : CblasNoTrans, (blasint)p->m, (blasint)p->n,
                (blasint)p->k, 1, p->a, (blasint)p->a_stride, p->b, (blasint)p->b_stride, 1, p->c,
                (blasint)p->c_stride);
    if (is_serial)
        pthread_mutex_unlock(&serial_blas);

    edge.start = p->c;
    edge.start_stride = p->c_stride;
    edge.finish = p->finish;
    kernels->gemm(&edge);
}
