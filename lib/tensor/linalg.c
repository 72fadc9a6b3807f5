#include "tensor/linalg.h"

#include <cblas.h>

#include "tensor/blas.h"

/* OpenBLAS carries LAPACK but no header for it. Fortran takes each string's length last. */
void ssyevd_(const char *job, const char *triangle, const blasint *size, float *matrix,
             const blasint *stride, float *eigenvalues, float *work, const blasint *n_work,
             blasint *integer_work, const blasint *n_integer_work, blasint *info, size_t job_length,
             size_t triangle_length);

static size_t float_work(size_t size)
{
    return 2 + 6 * size + 2 * size * size;
}

static size_t integer_work(size_t size)
{
    return 3 + 5 * size;
}

size_t mdn_eigenvectors_scratch(size_t size)
{
    return float_work(size) + integer_work(size) * sizeof(blasint) / sizeof(float) + size;
}

bool mdn_eigenvectors(size_t size, float *matrix, size_t stride, float *scratch)
{
    const blasint n = (blasint)size, leading = (blasint)stride;
    const blasint n_floats = (blasint)float_work(size), n_integers = (blasint)integer_work(size);
    blasint *integers = (blasint *)(scratch + n_floats), info;
    float *eigenvalues = (float *)(integers + n_integers);
    mdn_blas_enter();
    ssyevd_("V", "L", &n, matrix, &leading, eigenvalues, scratch, &n_floats, integers, &n_integers,
            &info, 1, 1);
    mdn_blas_leave();
    return info == 0;
}
