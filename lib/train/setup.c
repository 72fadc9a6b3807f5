#include "train/setup.h"

#include "base/memory.h"
#include "train/initialize.h"
#include "train/preset.h"
#include "train/seeds.h"

/* Rounds down; the nudge keeps 0.7 of 100 rows from becoming 69. */
static size_t share_of(size_t n_rows, double fraction)
{
    return (size_t)((double)n_rows * (fraction + 1e-14));
}

/* What rounding leaves over goes to the test rows, if there are any, and else to training. */
static mdn_status count_split(const mdn_options *options, size_t n_rows, mdn_fit_record *split)
{
    const double held_out = options->validation_fraction + options->test_fraction;
    if (held_out >= 1)
        return mdn_fail(
            MDN_ERR_ARGUMENT,
            "the options validation_fraction and test_fraction leave no rows to train on");
    const size_t fewest = options->validation_fraction > 0 && n_rows > 2;
    split->n_validation = mdn_max(fewest, share_of(n_rows, options->validation_fraction));
    split->n_train = n_rows - split->n_validation;
    if (options->test_fraction > 0)
        split->n_train = mdn_min(split->n_train, share_of(n_rows, 1 - held_out));
    split->n_test = n_rows - split->n_train - split->n_validation;
    if (split->n_train < 2)
        return mdn_fail(MDN_ERR_DATA,
                        "%zu of the %zu usable rows would be for training, expected at least 2",
                        split->n_train, n_rows);
    return MDN_OK;
}

static size_t count_folds(const mdn_setup *setup, const mdn_fit_record *split)
{
    if (setup->options->split == MDN_SPLIT_ORDERED || split->n_validation == 0)
        return 1;
    return mdn_min(split->n_train / split->n_validation + 1,
                   mdn_divide_up(setup->options->members, setup->n_recipes));
}

mdn_fold mdn_setup_fold(const mdn_setup *setup, size_t member)
{
    const mdn_fit_record *split = &setup->model->fit;
    const size_t fold = member / setup->n_recipes % count_folds(setup, split);
    return (mdn_fold){
        &setup->examples,
        {&setup->examples, NULL, split->n_train - fold * split->n_validation, split->n_validation}};
}

static mdn_status add_members(mdn_setup *setup, size_t n_learned)
{
    mdn_model *model = setup->model;
    for (size_t i = 0; i < setup->options->members; i++) {
        mdn_options recipe = *setup->options; /* It borrows the options' text. */
        mdn_preset_recipe(&recipe, i % setup->n_recipes, model->fit.n_train, model->encoder);
        MDN_TRY(mdn_model_add_member(model, &recipe));
        MDN_TRY(mdn_initialize(model, i, &setup->examples, n_learned));
    }
    return MDN_OK;
}

/* Sets `*n_learned` to the leading rows that some member trains on; scaling comes from those alone.
 */
static mdn_status encode(mdn_setup *setup, const mdn_dataset *data, uint32_t *rows, size_t n_rows,
                         mdn_strings *notices, size_t *n_learned)
{
    mdn_options *options = setup->options;
    mdn_fit_record split = {.n_rows = data->n_rows};
    MDN_TRY(count_split(options, n_rows, &split));
    if (options->split == MDN_SPLIT_RANDOM && split.n_train < n_rows) {
        mdn_random random = mdn_stream(options->seed, 0, MDN_FOR_SPLIT, 0);
        mdn_random_shuffle(&random, rows, n_rows);
    }
    setup->n_recipes = mdn_preset_members(options, split.n_train);
    const size_t n_kept = n_rows - split.n_test;
    *n_learned = count_folds(setup, &split) > 1 ? n_kept : split.n_train;

    mdn_encoder *encoder;
    MDN_TRY(mdn_encoder_learn(data, rows, *n_learned, options, notices, &encoder));
    MDN_TRY(mdn_model_create(encoder, &setup->model));
    split.test_rows = mdn_duplicate(rows + n_kept, split.n_test, sizeof *rows);
    setup->model->fit = split;
    if (!split.test_rows)
        return MDN_ERR_MEMORY;
    MDN_TRY(mdn_strings_extend(&setup->model->notices, notices));
    return mdn_examples_encode(encoder, data, rows, n_kept, &setup->examples);
}

mdn_status mdn_setup_make(mdn_setup *setup, const mdn_dataset *data)
{
    mdn_strings notices = {0};
    uint32_t *rows = NULL;
    size_t n_rows, n_learned = 0;
    mdn_status status = mdn_usable_rows(data, setup->options, &notices, &rows, &n_rows);
    if (status == MDN_OK)
        status = encode(setup, data, rows, n_rows, &notices, &n_learned);
    free(rows);
    mdn_strings_clear(&notices);
    return status == MDN_OK ? add_members(setup, n_learned) : status;
}

void mdn_setup_clear(mdn_setup *setup)
{
    mdn_options_free(setup->options);
    mdn_model_free(setup->model);
    mdn_examples_clear(&setup->examples);
}
