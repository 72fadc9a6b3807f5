#include <pthread.h>

#include "support/tables.h"

enum { N_THREADS = 8, N_CALLS = 10000, CARELESS = 3 };

typedef struct caller {
    const mdn_model *model;
    size_t index;
    double answers[N_CALLS][3];
    bool all_as_expected, saw_a_message;
} caller;

/* cmocka's assertions are for the main thread alone. */
static void *query(void *argument)
{
    caller *c = argument;
    mdn_distribution *d;
    bool ok = mdn_distribution_new(c->model, 1, &d) == MDN_OK;
    for (size_t i = 0; ok && i < N_CALLS; i++) {
        const double x = (double)(i * N_THREADS + c->index) / (N_CALLS * N_THREADS), p = 0.9;
        if (c->index == CARELESS)
            ok = mdn_predict(c->model, &x, 1, 2, d) == MDN_ERR_ARGUMENT;
        ok = ok && mdn_predict(c->model, &x, 1, 1, d) == MDN_OK &&
             mdn_distribution_log_prob(d, &x, 1, &c->answers[i][0], 1) == MDN_OK &&
             mdn_distribution_quantiles(d, &p, 1, &c->answers[i][1], 1) == MDN_OK &&
             mdn_distribution_sample(d, 1, 1, i, &c->answers[i][2], 1) == MDN_OK;
    }
    mdn_distribution_free(d);
    c->all_as_expected = ok;
    c->saw_a_message = *mdn_last_error() != '\0';
    return NULL;
}

TEST(threads_that_share_a_model_get_the_serial_answers_and_their_own_errors)
{
    static caller callers[N_THREADS], alone;
    mdn_dataset *data = made_table("x,y", 200, 1, line_row);
    mdn_model *model = fitted(data, "target=y hidden=8 components=2 members=2 epochs=3");
    pthread_t threads[N_THREADS];
    for (size_t t = 0; t < N_THREADS; t++) {
        callers[t] = (caller){.model = model, .index = t};
        assert_int_equal(pthread_create(&threads[t], NULL, query, &callers[t]), 0);
    }
    for (size_t t = 0; t < N_THREADS; t++)
        pthread_join(threads[t], NULL);
    for (size_t t = 0; t < N_THREADS; t++) {
        alone = (caller){.model = model, .index = t};
        query(&alone);
        assert_true(alone.all_as_expected && callers[t].all_as_expected);
        assert_memory_equal(callers[t].answers, alone.answers, sizeof alone.answers);
        assert_int_equal(callers[t].saw_a_message, t == CARELESS);
    }
    mdn_model_free(model);
    mdn_dataset_free(data);
}

typedef struct fitter {
    const mdn_dataset *data;
    const mdn_options *options;
    char *html;
} fitter;

static void *fit_and_report(void *argument)
{
    fitter *f = argument;
    mdn_model *model;
    if (mdn_fit(f->data, f->options, &model) == MDN_OK)
        mdn_report(model, f->data, NULL, f->options, &f->html);
    mdn_model_free(model);
    return NULL;
}

TEST(threads_that_share_a_table_and_options_fit_alike)
{
    mdn_dataset *data = made_table("x,y", 300, 1, line_row);
    mdn_options *options =
        options_of("target=y hidden=8 components=2 members=3 epochs=3 threads=2");
    fitter here = {data, options, NULL}, there = here;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fit_and_report, &there), 0);
    fit_and_report(&here);
    pthread_join(thread, NULL);
    check(here.html && there.html && strcmp(here.html, there.html) == 0, "the reports differ");
    mdn_report_free(there.html);
    mdn_report_free(here.html);
    mdn_options_free(options);
    mdn_dataset_free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_that_share_a_model_get_the_serial_answers_and_their_own_errors),
        cmocka_unit_test(threads_that_share_a_table_and_options_fit_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
