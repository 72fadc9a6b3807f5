/* A model keeps the units of its table, through its file too. */
#include "support/tables.h"
#include "support/text_file.h"

static mdn_dataset *table_of(const char *text)
{
    mdn_dataset *data;
    text_file(text);
    assert_ok(read_text("", &data));
    return data;
}

static mdn_model *saved_and_loaded(const char *text)
{
    static char bytes[1 << 14];
    size_t size;
    mdn_dataset *data = table_of(text);
    mdn_model *model = untrained(data, "target=y preset=classic hidden=2");
    assert_ok(mdn_model_save_memory(model, bytes, sizeof bytes, &size));
    mdn_model_free(model);
    mdn_dataset_free(data);
    assert_ok(mdn_model_load_memory(bytes, size, &model));
    return model;
}

/* Uses the inputs and the target of a table, and frees it. */
static mdn_status score(const mdn_model *model, mdn_dataset *data)
{
    mdn_scores *scores;
    assert_ok(mdn_scores_new(model, NULL, &scores));
    mdn_status status = mdn_scores_add(scores, data);
    mdn_scores_free(scores);
    mdn_dataset_free(data);
    return status;
}

TEST(another_unit_is_refused)
{
    mdn_model *model = saved_and_loaded("x1,y\n42%,3 kg\n10%,5 kg\n7%,4 kg\n");
    assert_fails(score(model, table_of("x1,y\n0.42,3 kg\n")), MDN_ERR_DATA,
                 "column \"x1\" has no unit, but had the unit %");
    assert_fails(score(model, table_of("x1,y\n42%,7 lb\n")), MDN_ERR_DATA,
                 "column \"y\" has the unit lb, but had the unit kg");
    assert_ok(score(model, table_of("x1,y\n42%,3 kg\n")));
    assert_ok(score(model, table_of("x1,y\n0,3\n")));

    mdn_dataset *arrays;
    assert_ok(mdn_dataset_from_arrays((double[]){42}, (double[]){3}, 1, 1, 1, &arrays));
    assert_ok(score(model, arrays));
    mdn_model_free(model);
}

TEST(a_model_of_bare_numbers_refuses_only_percentages)
{
    mdn_model *model = saved_and_loaded("x,y\n0.42,3\n0.1,5\n0.07,4\n");
    assert_fails(score(model, table_of("x,y\n42%,3\n")), MDN_ERR_DATA,
                 "has the unit %, but had no unit");
    assert_ok(score(model, table_of("x,y\n0.42,$3\n")));
    mdn_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_unit_is_refused),
        cmocka_unit_test(a_model_of_bare_numbers_refuses_only_percentages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
