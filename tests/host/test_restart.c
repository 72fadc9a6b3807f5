#include <unistd.h>

#include "host/jobs.h"

/* Of every query's answers, and of the bytes that saving gives. */
static unsigned long digest_of(const mdn_model *model)
{
    static char bytes[ROOM];
    size_t size;
    work w = {0};
    assert_ok(make_room(&w, model));
    assert_ok(ask_everything(&w, model));
    assert_ok(mdn_model_save_memory(model, bytes, ROOM, &size));
    note(&w, bytes, size);
    release(&w);
    return w.digest;
}

TEST(a_new_process_gets_the_same_bits_from_a_saved_model)
{
    for (size_t row = 0; row < N_ROWS; row++)
        cells_of(given.table, "y")[row] *= 1000;
    mdn_model *model = fitted(given.table, "target=y ignore=z,town,when preset=classic hidden=4 "
                                           "epochs=1000 patience=1 learning_rate=0.3");
    double n_epochs;
    assert_ok(mdn_fit_statistic(model, "epochs", &n_epochs));
    assert_at_most(n_epochs, 999);
    assert_ok(mdn_model_save(model, "stopped.model"));
    char command[64];
    snprintf(command, sizeof command, "/proc/%d/exe stopped.model %lu", getpid(), digest_of(model));
    assert_int_equal(system(command), 0);
    mdn_model_free(model);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        mdn_model *model;
        assert_ok(mdn_model_load(argv[1], &model));
        const bool differs = digest_of(model) != strtoul(argv[2], NULL, 10);
        mdn_model_free(model);
        return differs;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_process_gets_the_same_bits_from_a_saved_model),
    };
    return cmocka_run_group_tests(tests, prepare_jobs, finish_jobs);
}
