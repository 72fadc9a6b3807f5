#include <jansson.h>
#include <stdio.h>

#include "base/memory.h"
#include "support/folder.h"
#include "support/tables.h"

#define FIXTURES MDN_TESTS_DIR "/serialize/torch/"
#define RELU "\"activation\": \"relu\", \"scale_function\": \"exp\""

enum { N_ROWS = 6 };

static size_t read_numbers(const json_t *fixture, const char *key, double *values)
{
    const json_t *list = json_object_get(fixture, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        values[i] = json_number_value(json_array_get(list, i));
    return json_array_size(list);
}

static void assert_agrees(const mdn_model *model, const json_t *fixture)
{
    double x[2 * N_ROWS], y[2 * N_ROWS], want[N_ROWS] = {0}, got[N_ROWS];
    read_numbers(fixture, "x", x);
    assert_int_equal(read_numbers(fixture, "log_prob", want), N_ROWS);
    mdn_distribution *answer;
    assert_ok(mdn_distribution_new(model, N_ROWS, &answer));
    assert_ok(mdn_predict(model, x, N_ROWS, 2, answer));
    assert_ok(mdn_distribution_log_prob(answer, y, read_numbers(fixture, "y", y), got, N_ROWS));
    for (size_t i = 0; i < N_ROWS; i++)
        assert_near(got[i], want[i], 1e-4);
    mdn_distribution_free(answer);
}

TEST(log_densities_are_those_of_pytorch_also_after_saving)
{
    json_t *fixtures = json_load_file(FIXTURES "cases.json", 0, NULL);
    assert_int_equal(json_array_size(fixtures), 4);
    for (size_t k = 0; k < json_array_size(fixtures); k++) {
        const json_t *fixture = json_array_get(fixtures, k);
        char path[4096], *description = json_dumps(json_object_get(fixture, "description"), 0);
        snprintf(path, sizeof path, FIXTURES "%s",
                 json_string_value(json_object_get(fixture, "file")));
        mdn_model *model, *loaded;
        assert_ok(mdn_model_import(path, description, &model));
        assert_string_equal(mdn_model_input_name(model, 1), k == 0 ? "b" : "x2");
        assert_string_equal(mdn_model_target_name(model, 0), k % 3 == 0 ? "u" : "y");
        assert_agrees(model, fixture);
        assert_ok(mdn_model_save(model, "model"));
        assert_ok(mdn_model_load("model", &loaded));
        assert_agrees(loaded, fixture);
        mdn_model_free(loaded);
        mdn_model_free(model);
        free(description);
    }
    json_decref(fixtures);
}

/* Imports a file of zeros with tensors such as "fc.weight:4x2 fc.bias:4". */
static mdn_status import_tensors(const char *tensors, const char *keys)
{
    json_t *header = json_object();
    char name[64], shape[32], description[512];
    int end = 0;
    for (int used; sscanf(tensors, " %63[^:]:%31s%n", name, shape, &used) == 2; tensors += used) {
        char *rest;
        int n_rows = (int)strtol(shape, &rest, 10), first = end;
        int n_columns = *rest ? (int)strtol(rest + 1, NULL, 10) : 1;
        end += 4 * n_rows * n_columns;
        json_t *dimensions = json_pack(*rest ? "[ii]" : "[i]", n_rows, n_columns);
        json_object_set_new(header, name,
                            json_pack("{s:s, s:o, s:[ii]}", "dtype", "F32", "shape", dimensions,
                                      "data_offsets", first, end));
    }
    uint64_t length = json_dumpb(header, NULL, 0, 0);
    FILE *file = fopen("weights", "wb");
    check(file && fwrite(&length, sizeof length, 1, file) == 1, "cannot write");
    json_dumpf(header, file, 0);
    while (end-- > 0)
        fputc(0, file);
    fclose(file);
    json_decref(header);

    snprintf(description, sizeof description, "{%s}", keys);
    mdn_model *model;
    mdn_status status = mdn_model_import("weights", description, &model);
    mdn_model_free(model);
    return status;
}

#define FC "fc.weight:4x2 fc.bias:4 "
#define PI "pi.weight:3x4 pi.bias:3 "
#define MU "mu.weight:3x4 mu.bias:3 "
#define SIGMA "sigma.weight:3x4 sigma.bias:3 "
#define OUT "out.weight:9x4 out.bias:9 "

TEST(a_missing_misshapen_or_unused_tensor_is_named)
{
    const char *const cases[][2] = {
        {FC PI MU "sigma.weight:3x4", "\"sigma.bias\" is missing, expected one of shape [3]"},
        {FC PI SIGMA "mu.bias:3", "\"mu.weight\" is missing, expected one of shape [3, 4]"},
        {FC PI SIGMA "mu.weight:3x5 mu.bias:3", "\"mu.weight\" has shape [3, 5], expected [3, 4]"},
        {FC PI SIGMA "mu.weight:6x4 mu.bias:3", "\"mu.weight\" has shape [6, 4], expected [3, 4]"},
        {FC MU SIGMA "pi.weight:2x4 pi.bias:3", "\"pi.weight\" has shape [2, 4], expected [3, 4]"},
        {OUT "fc.weight:5x2 fc.bias:4", "\"fc.weight\" has shape [5, 2], expected [4, 2]"},
        {OUT "fc.weight:4x2 fc.bias:5", "\"fc.bias\" has shape [5], expected [4]"},
        {FC "out.weight:8x4 out.bias:8", "\"out.weight\" has shape [8, 4], expected [9, 4]"},
        {FC PI MU, "no module is named like a head for the scales"},
        {FC PI MU SIGMA "mean.weight:3x4", "more than one module"},
        {FC OUT "norm.weight:4 norm.bias:4", "\"norm.weight\" is a vector"},
        {FC OUT "gate:4", "\"gate\" has no place"},
        {FC OUT "other.weight:4x4 other.bias:4", "do not show their order"},
        {"", "no linear layer"},
    };
    for (size_t k = 0; k < MDN_COUNT(cases); k++)
        assert_fails(import_tensors(cases[k][0], RELU), MDN_ERR_FORMAT, cases[k][1]);
    assert_fails(import_tensors(FC OUT, RELU ", \"inputs\": [\"a\"]"), MDN_ERR_FORMAT,
                 "\"fc.weight\" has shape [4, 2], expected [4, 1]");
}

TEST(modules_of_any_name_can_be_listed)
{
    assert_ok(import_tensors("z.weight:4x2 z.bias:4 a.weight:3x4 a.bias:3 q.weight:6x3 q.bias:6",
                             RELU ", \"layers\": [\"z\", \"a\"], \"heads\": [\"q\"]"));
    assert_ok(import_tensors(FC PI MU "v.weight:3x4 v.bias:3",
                             RELU ", \"heads\": [\"pi\", \"mu\", \"v\"], \"target_std\": 2"));
    assert_ok(import_tensors(OUT, RELU));
}

TEST(a_bad_description_names_its_key)
{
    const char *const cases[][2] = {
        {"", "\"activation\" must be given"},
        {"\"activation\": \"relu\"", "\"scale_function\" must be given"},
        {"\"activation\": \"gelu\", \"scale_function\": \"exp\"", "gelu"},
        {RELU ",", "not JSON"},
        {RELU ", \"input_sd\": [1, 1]", "unknown key \"input_sd\""},
        {RELU ", \"input_std\": [1, 0]", "\"input_std\" must be finite and above 0"},
        {RELU ", \"input_mean\": [1, 0], \"input_std\": [1]", "\"input_std\" must be 2 numbers"},
        {RELU ", \"inputs\": [\"a\", \"a\"]", "distinct names"},
        {RELU ", \"heads\": [\"out\", \"fc\"]", "\"heads\""},
        {RELU ", \"order\": [\"means\", \"scales\"]", "\"order\""},
        {RELU ", \"layout\": \"rows\"", "\"layout\""},
        {RELU ", \"min_scale\": -1", "\"min_scale\""},
    };
    for (size_t k = 0; k < MDN_COUNT(cases); k++)
        assert_fails(import_tensors(FC OUT, cases[k][0]), MDN_ERR_ARGUMENT, cases[k][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(log_densities_are_those_of_pytorch_also_after_saving),
        cmocka_unit_test(a_missing_misshapen_or_unused_tensor_is_named),
        cmocka_unit_test(modules_of_any_name_can_be_listed),
        cmocka_unit_test(a_bad_description_names_its_key),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
