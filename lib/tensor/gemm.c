#include "tensor/gemm.h"

#include <cblas.h>
#include <pthread.h>

/*
 * Calls to OpenBLAS share this lock, and two things hold it alone: a call to the serial build,
 * which gives wrong results to two threads at once, and fork(), at which the threaded build stops
 * its threads and hangs any call in progress.
 */
static pthread_rwlock_t blas = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void hold_blas_alone(void)
{
    pthread_rwlock_wrlock(&blas);
}

static void release_blas(void)
{
    pthread_rwlock_unlock(&blas);
}

static void renew_blas_lock(void)
{
    blas = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

/* Registered after OpenBLAS's own handler, so as to run before it. */
static void watch_forks(void)
{
    pthread_atfork(hold_blas_alone, release_blas, renew_blas_lock);
}

static void hold_blas(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (openblas_get_parallel() == 0)
        hold_blas_alone();
    else
        pthread_rwlock_rdlock(&blas);
}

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

    hold_blas();
    cblas_sgemm(CblasRowMajor, p->a_transposed ? CblasTrans : CblasNoTrans,
                p->b_transposed ? CblasTrans : CblasNoTrans, (blasint)p->m, (blasint)p->n,
                (blasint)p->k, 1, p->a, (blasint)p->a_stride, p->b, (blasint)p->b_stride, 1, p->c,
                (blasint)p->c_stride);
    release_blas();

    edge.start = p->c;
    edge.start_stride = p->c_stride;
    edge.finish = p->finish;
    kernels->gemm(&edge);
}
