#include "tensor/gemm.h"

#include <cblas.h>
#include <pthread.h>

#include "base/memory.h"

/*
 * Calls to OpenBLAS share this lock, and two things hold it alone: a call to the serial build,
 * which gives wrong results to two threads at once, and fork(), whose child would find
 * the locks of a call in progress held for ever.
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

/*
 * OpenBLAS keeps a product of up to 64^3 on the calling thread. Its own threads would fight the
 * team's for cores, and their number is the host's to set.
 */
enum { BLOCK = 64, LEAST_WORK = 32768 };

static void add_block(const mdn_product *p, size_t i, size_t j, size_t k)
{
    cblas_sgemm(CblasRowMajor, p->a_transposed ? CblasTrans : CblasNoTrans,
                p->b_transposed ? CblasTrans : CblasNoTrans, (blasint)mdn_min(BLOCK, p->m - i),
                (blasint)mdn_min(BLOCK, p->n - j), (blasint)mdn_min(BLOCK, p->k - k), 1,
                p->a + (p->a_transposed ? k * p->a_stride + i : i * p->a_stride + k),
                (blasint)p->a_stride,
                p->b + (p->b_transposed ? j * p->b_stride + k : k * p->b_stride + j),
                (blasint)p->b_stride, 1, p->c + i * p->c_stride + j, (blasint)p->c_stride);
}

static void add_product(const mdn_product *p)
{
    hold_blas();
    for (size_t j = 0; j < p->n; j += BLOCK)
        for (size_t k = 0; k < p->k; k += BLOCK)
            for (size_t i = 0; i < p->m; i += BLOCK)
                add_block(p, i, j, k);
    release_blas();
}

void mdn_gemm(const mdn_kernels *kernels, const mdn_product *product)
{
    if (kernels->tuned || product->m * product->n * product->k < LEAST_WORK) {
        kernels->gemm(product);
        return;
    }
    /* With k = 0 the kernel only starts and finishes the sums. */
    mdn_product edge = *product;
    edge.k = 0;
    edge.finish = MDN_FINISH_STORE;
    kernels->gemm(&edge);
    add_product(product);
    edge.start = product->c;
    edge.start_stride = product->c_stride;
    edge.finish = product->finish;
    kernels->gemm(&edge);
}
