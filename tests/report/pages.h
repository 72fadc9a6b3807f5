/* Small generated tables, quick fits, and searching the page. */
#ifndef MDN_TESTS_REPORT_PAGES_H
#define MDN_TESTS_REPORT_PAGES_H

#include <stdio.h>

#include "base/random.h"
#include "support/check.h"

typedef double (*row_value)(size_t row);

static inline double uniform_at(size_t row, uint64_t stream)
{
    mdn_random random = {mdn_random_key(stream, row)};
    return 2 * mdn_random_uniform(&random) - 1;
}

static inline double normal_at(size_t row, uint64_t stream)
{
    mdn_random random = {mdn_random_key(stream, row)};
    return mdn_random_normal(&random);
}

static inline double x_at(size_t row)
{
    return uniform_at(row, 1);
}

static inline double noise_at(size_t row)
{
    return normal_at(row, 2);
}

static inline double line_at(size_t row)
{
    return 2 * x_at(row) + 0.1 * normal_at(row, 3);
}

static inline void add_column(mdn_dataset *data, const char *name, mdn_kind kind, row_value value)
{
    size_t n_rows = mdn_dataset_n_rows(data);
    double *values = malloc(n_rows * sizeof *values);
    check(values, "out of memory");
    for (size_t row = 0; row < n_rows; row++)
        values[row] = value(row);
    assert_ok(mdn_dataset_add_numbers(data, name, kind, values, MDN_F64, sizeof *values));
    free(values);
}

/* Levels that rise with x. */
static inline void add_levels(mdn_dataset *data, const char *name, const char *const *levels,
                              size_t n_levels)
{
    size_t n_rows = mdn_dataset_n_rows(data);
    int32_t *codes = malloc(n_rows * sizeof *codes);
    check(codes, "out of memory");
    for (size_t row = 0; row < n_rows; row++)
        codes[row] = (int32_t)((x_at(row) + 1) / 2 * n_levels);
    assert_ok(mdn_dataset_add_categories(data, name, codes, levels, n_levels));
    free(codes);
}

/* The columns noise, x and y. */
static inline mdn_dataset *table_of(size_t n_rows, row_value y)
{
    mdn_dataset *data;
    assert_ok(mdn_dataset_new(n_rows, &data));
    add_column(data, "noise", MDN_NUMBER, noise_at);
    add_column(data, "x", MDN_NUMBER, x_at);
    add_column(data, "y", MDN_NUMBER, y);
    return data;
}

static inline mdn_model *quick_fit(const mdn_dataset *data, const char *settings)
{
    char all[1024];
    snprintf(all, sizeof all,
             "hidden=16 members=1 components=3 epochs=6 batch_size=32 threads=1 target=y %s",
             settings);
    mdn_options *options = options_of(all);
    mdn_model *model;
    assert_ok(mdn_fit(data, options, &model));
    mdn_options_free(options);
    return model;
}

static inline size_t count_of(const char *page, const char *words)
{
    size_t count = 0;
    for (const char *at = page; (at = strstr(at, words)); at++)
        count++;
    return count;
}

#define assert_holds(page, words) check(strstr(page, words), "the page lacks \"%s\"", words)
#define assert_lacks(page, words) \
    check(!strstr(page, words), "the page has \"%.60s\"", strstr(page, words))

/* The page, checked for what must hold of every one. Inlined, it draws a false warning from gcc 12.
 */
__attribute__((noinline, unused)) static char *
page_of(const mdn_model *model, const mdn_dataset *data, const mdn_dataset *test)
{
    static const char *const banned[] = {"<script", "<img", "<link", "http",     "url(",
                                         "nan",     "inf<", "inf%",  "214748364"};
    char *page;
    assert_ok(mdn_report(model, data, test, NULL, &page));
    assert_at_most(strlen(page), 1000000);
    for (size_t i = 0; i < sizeof banned / sizeof *banned; i++)
        assert_lacks(page, banned[i]);
    assert_int_equal(count_of(page, "<svg"), count_of(page, "</svg>"));
    assert_int_equal(count_of(page, "<div"), count_of(page, "</div>"));
    const char *body = strstr(page, "<body>");
    check(body, "the page has no body");
    assert_int_equal(count_of(body, "<"), count_of(body, ">"));
    return page;
}

/* Fits, reports on the same table, and frees it. */
static inline char *fitted_page(mdn_dataset *data, const char *settings)
{
    mdn_model *model = quick_fit(data, settings);
    char *page = page_of(model, data, NULL);
    mdn_model_free(model);
    mdn_dataset_free(data);
    return page;
}

#endif
