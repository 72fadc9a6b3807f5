/* The elementwise kernels, against double precision. Tolerances are a few units in the last place.
 */
#include "kernels/floats.h"

enum { LONGEST = 35, ROWS = 5 };

static double activation_of(mdn_activation activation, double x)
{
    const double results[] = {fmax(x, 0), x / (1 + exp(-x)), tanh(x)};
    return results[activation];
}

static void check_activation(const mdn_kernels *kernels, mdn_activation activation, size_t n,
                             double limit)
{
    matrix x = random_matrix(ROWS, n, limit, 1), y = random_matrix(ROWS, n, limit, 1),
           slopes = random_matrix(ROWS, n, 0, 0);
    kernels->activate(&(mdn_activating){activation, ROWS, n, y.stride, y.at, slopes.at, 0, 0});
    for (size_t i = 0; i < ROWS * x.stride; i++) {
        const double at = x.at[i], want = activation_of(activation, at), h = 1e-6;
        assert_near(y.at[i], want, 3 * FLT_EPSILON * fmax(1, fabs(want)));
        if (at != 0)
            assert_near(slopes.at[i],
                        (activation_of(activation, at + h) - activation_of(activation, at - h)) /
                            (2 * h),
                        3e-6);
    }
    free_matrix(x);
    free_matrix(y);
    free_matrix(slopes);
}

TEST(activations_and_slopes_match)
{
    const mdn_kernels *kernels;
    FOR_EACH_TABLE(kernels)
    for (size_t n = 1; n <= LONGEST; n++)
        for (mdn_activation activation = MDN_RELU; activation <= MDN_TANH; activation++)
            check_activation(kernels, activation, n, n % 2 ? 4 : 200);
}

TEST(dropout_drops_its_share_and_keeps_the_mean)
{
    enum { N = 64, MANY = 1000 };
    const mdn_kernels *kernels;
    FOR_EACH_TABLE(kernels)
    {
        matrix values = random_matrix(MANY, N, 0, 0), slopes = random_matrix(MANY, N, 0, 0);
        for (size_t i = 0; i < (size_t)MANY * N; i++)
            values.at[i] = 2;
        kernels->activate(&(mdn_activating){MDN_RELU, MANY, N, N, values.at, slopes.at, .25F, 7});
        for (size_t unit = 0; unit < N; unit++) {
            double sum = 0, n_dropped = 0;
            for (size_t row = 0; row < MANY; row++) {
                sum += entry(values, row, unit);
                n_dropped += entry(values, row, unit) == 0;
                assert_near(2 * entry(slopes, row, unit), entry(values, row, unit), 0);
            }
            assert_near(n_dropped / MANY, 0.25, 0.06); /* Four standard errors. */
            assert_near(sum / MANY, 2, 0.16);
        }
        free_matrix(values);
        free_matrix(slopes);
    }
}

static void check_embedding(const mdn_kernels *kernels, bool waves, size_t n_inputs, size_t n_each)
{
    const size_t n = n_inputs * n_each;
    matrix x = random_matrix(ROWS, n_inputs, 3, 1), tables = random_matrix(2, n, 4, 2);
    matrix out = random_matrix(ROWS, n + MDN_PAD, 0, 0),
           kept = random_matrix((size_t)2 * ROWS, n, 0, 0);
    kernels->embed(&(mdn_embedding){waves, ROWS, n_inputs, n_each, x.at, x.stride, tables.at,
                                    tables.at + tables.stride, out.at, out.stride, kept.at,
                                    kept.at + ROWS * kept.stride, kept.stride});
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t j = 0; j < n; j++) {
            const double input = entry(x, row, j / n_each),
                         at = entry(tables, 0, j) * input + entry(tables, 1, j);
            assert_near(entry(out, row, j), waves ? sin(at) : fmin(1, fmax(-1, at)), 3e-6);
            if (waves) {
                assert_near(entry(kept, row, j), input, 0);
                assert_near(entry(kept, ROWS + row, j), cos(at), 3e-6);
            }
        }
    }
    free_matrix(x);
    free_matrix(tables);
    free_matrix(out);
    free_matrix(kept);
}

TEST(embeddings_match)
{
    const mdn_kernels *kernels;
    FOR_EACH_TABLE(kernels)
    for (size_t n_each = 1; n_each <= LONGEST; n_each++)
        for (int waves = 0; waves < 2; waves++)
            check_embedding(kernels, waves, 1 + n_each % 3, n_each);
}

TEST(sums_match)
{
    const mdn_kernels *kernels;
    FOR_EACH_TABLE(kernels)
    {
        for (size_t n = 1; n <= LONGEST; n++) {
            const size_t n_rows = 1 + n % 9;
            matrix a = random_matrix(n_rows, n, 1, 1), factor = random_matrix(n_rows, n, 1, 2),
                   sums = random_matrix(2, n, 0, 0);
            float *plain = sums.at, *weighted = sums.at + sums.stride;
            kernels->column_sums(n_rows, n, a.at, NULL, a.stride, NULL, plain);
            kernels->column_sums(n_rows, n, a.at, factor.at, a.stride, plain, weighted);
            kernels->blend(n, -2, plain, 0.5F, weighted);
            double squares = 0;
            for (size_t j = 0; j < n; j++) {
                double sum = 0, products = 0;
                for (size_t i = 0; i < n_rows; i++) {
                    sum += entry(a, i, j);
                    products += entry(a, i, j) * entry(factor, i, j);
                }
                assert_near(plain[j], sum, 2e-6);
                assert_near(weighted[j], 0.5 * (sum + products) - 2 * sum, 4e-6);
                squares += sum * sum;
            }
            assert_close(kernels->sum_parts(n, n_rows, a.stride, a.at), squares, 1e-5);
            for (size_t j = 0; j < n; j++)
                assert_near(a.at[j], plain[j], 2e-6);
            free_matrix(a);
            free_matrix(factor);
            free_matrix(sums);
        }
    }
}

TEST(adam_matches)
{
    const mdn_adam s = {.5F, .01F, .9F, .99F, .98F, .1F, 2, 1e-3F};
    const mdn_kernels *kernels;
    FOR_EACH_TABLE(kernels)
    {
        for (size_t n = 1; n <= LONGEST; n++) {
            matrix was = random_matrix(4, n, 1, 1), now = random_matrix(4, n, 1, 1);
            float *m = now.at + now.stride, *v = m + now.stride, *w = v + now.stride;
            for (size_t j = 0; j < n; j++)
                v[j] = fabsf(v[j]);
            kernels->adam(n, &s, now.at, m, v, w);
            for (size_t j = 0; j < n; j++) {
                double g = .5 * entry(was, 0, j) + .01 * entry(was, 3, j);
                double mean = .9 * entry(was, 1, j) + .1 * g,
                       square = .99 * fabs(entry(was, 2, j)) + .01 * g * g;
                assert_near(m[j], mean, 3e-7);
                assert_near(v[j], square, 3e-7);
                assert_near(w[j], .98 * entry(was, 3, j) - .1 * mean / (2 * sqrt(square) + 1e-3),
                            1e-6);
            }
            free_matrix(was);
            free_matrix(now);
        }
    }
}

/* The result is orthonormal, and each original row lies in the span of the rows up to its own. */
TEST(orthonormalize_is_gram_schmidt)
{
    const mdn_kernels *kernels;
    FOR_EACH_TABLE(kernels)
    {
        for (size_t n = 1; n <= LONGEST; n++) {
            matrix a = random_matrix(n, n, 1, 1), q = random_matrix(n, n, 1, 1);
            for (size_t i = 0; i < n; i++)
                a.at[i * a.stride + i] = q.at[i * q.stride + i] = 6;
            kernels->orthonormalize(n, q.at);
            for (size_t i = 0; i < n; i++) {
                for (size_t j = 0; j <= i; j++) {
                    double with_q = 0, with_a = 0;
                    for (size_t l = 0; l < n; l++) {
                        with_q += entry(q, i, l) * entry(q, j, l);
                        with_a += entry(q, i, l) * entry(a, j, l);
                    }
                    assert_near(with_q, i == j, 2e-6);
                    assert_true(i == j ? with_a > 1 : fabs(with_a) < 1e-5);
                }
            }
            free_matrix(a);
            free_matrix(q);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(activations_and_slopes_match),
        cmocka_unit_test(dropout_drops_its_share_and_keeps_the_mean),
        cmocka_unit_test(embeddings_match),
        cmocka_unit_test(sums_match),
        cmocka_unit_test(adam_matches),
        cmocka_unit_test(orthonormalize_is_gram_schmidt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
