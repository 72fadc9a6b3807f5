/* The inverse of describe.c. Whatever prediction relies on is checked here. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "serialize/format.h"

static mdn_status fail_key(const char *key)
{
    return mdn_fail(MDN_ERR_FORMAT, "its description has a missing or invalid \"%s\"", key);
}

/* NaN unless `value` is a string that holds a number. */
static double real_of(const json_t *value)
{
    const char *text = json_string_value(value);
    if (!text || !*text)
        return NAN;
    const char *end = text + json_string_length(value);
    double real;
    return mdn_parse_number(text, end, '.', &real) == end ? real : NAN;
}

static mdn_status read_real(const json_t *object, const char *key, double min, double max,
                            double *real)
{
    *real = real_of(json_object_get(object, key));
    return *real >= min && *real <= max ? MDN_OK : fail_key(key);
}

static mdn_status read_flag(const json_t *object, const char *key, bool *flag)
{
    const json_t *value = json_object_get(object, key);
    *flag = json_is_true(value);
    return json_is_boolean(value) ? MDN_OK : fail_key(key);
}

static mdn_status read_letter(const json_t *object, const char *key, const char *allowed, char *c)
{
    const char *text = json_string_value(json_object_get(object, key));
    if (!text || strlen(text) > 1 || !strchr(allowed, *text))
        return fail_key(key);
    *c = *text;
    return MDN_OK;
}

static mdn_status read_unit(const json_t *unit, mdn_format *format)
{
    if (!unit)
        return MDN_OK;
    if (!json_is_string(unit) || json_string_length(unit) >= sizeof format->unit)
        return fail_key("unit");
    memcpy(format->unit, json_string_value(unit), json_string_length(unit));
    return MDN_OK;
}

static bool is_text(const json_t *value, const char *text)
{
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static mdn_status read_field(const json_t *object, bool may_be_category, mdn_field *field)
{
    const char *name = json_string_value(json_object_get(object, "name"));
    if (!name)
        return fail_key("name");
    mdn_format format = {0};
    MDN_TRY(read_unit(json_object_get(object, "unit"), &format));
    MDN_TRY(read_letter(object, "decimal", ".,", &format.decimal));
    MDN_TRY(read_letter(object, "date_order", "dm", &format.date_order));
    for (size_t kind = 0; kind < MDN_COUNT(mdn_kind_names); kind++)
        if (is_text(json_object_get(object, "kind"), mdn_kind_names[kind]) &&
            (may_be_category || kind != MDN_CATEGORY))
            return mdn_field_set(field, name, (mdn_kind)kind, format);
    return fail_key("kind");
}

static mdn_status read_optional_field(const json_t *object, const char *key, mdn_field *field)
{
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? MDN_OK : read_field(value, false, field);
}

static mdn_status read_levels(const json_t *levels, mdn_input *input)
{
    input->categorical = json_is_array(levels);
    if (input->categorical ? json_array_size(levels) > MDN_MAX_ENCODED_LEVELS
                           : input->field.kind == MDN_CATEGORY)
        return fail_key("levels");
    for (size_t i = 0, code = MDN_NOT_FOUND; i < json_array_size(levels); i++) {
        const char *text = json_string_value(json_array_get(levels, i));
        if (text)
            MDN_TRY(mdn_dictionary_add(&input->levels, text, strlen(text), &code));
        if (code != i)
            return fail_key("levels");
    }
    return MDN_OK;
}

static mdn_status read_cycles(const json_t *cycles, mdn_input *input)
{
    size_t count = 0;
    for (size_t c = 0; c < MDN_N_CYCLES && !input->categorical; c++) {
        input->cycle[c] = is_text(json_array_get(cycles, count), mdn_cycles[c].name);
        count += input->cycle[c];
    }
    return count == json_array_size(cycles) ? MDN_OK : fail_key("cycles");
}

static mdn_status read_input(const json_t *object, mdn_input *input)
{
    MDN_TRY(read_field(object, true, &input->field));
    MDN_TRY(read_real(object, "center", -DBL_MAX, DBL_MAX, &input->center));
    MDN_TRY(read_real(object, "scale", 0, DBL_MAX, &input->scale));
    if (input->scale > 0 && input->scale < DBL_MIN)
        return fail_key("scale");
    MDN_TRY(read_levels(json_object_get(object, "levels"), input));
    MDN_TRY(read_cycles(json_object_get(object, "cycles"), input));
    MDN_TRY(read_flag(object, "continuous", &input->continuous));
    MDN_TRY(read_flag(object, "gaps", &input->has_gaps));
    MDN_TRY(read_flag(object, "flagged", &input->flagged));
    if (input->flagged && !input->has_gaps)
        return fail_key("flagged");
    MDN_TRY(read_real(object, "hidden_gaps", 0, input->flagged, &input->hidden_gaps));
    return read_real(object, "hidden_level", 0, input->categorical, &input->hidden_level);
}

static mdn_status read_target(const json_t *object, mdn_encoder *encoder, size_t t)
{
    MDN_TRY(read_field(object, false, &encoder->targets[t]));
    MDN_TRY(read_real(object, "center", -DBL_MAX, DBL_MAX, &encoder->center[t]));
    MDN_TRY(read_real(object, "scale", DBL_MIN, DBL_MAX, &encoder->scale[t]));
    MDN_TRY(read_real(object, "sd", DBL_MIN, DBL_MAX, &encoder->sd[t]));
    double widest = fmin(FLT_MAX * encoder->scale[t], DBL_MAX);
    return read_real(object, "step", 0, widest, &encoder->step[t]);
}

static mdn_status read_bound(const json_t *description, const char *key, double *bound)
{
    if (json_is_null(json_object_get(description, key)))
        return MDN_OK;
    return read_real(description, key, -DBL_MAX, DBL_MAX, bound);
}

static mdn_status read_columns(const json_t *description, mdn_encoder *encoder)
{
    const json_t *inputs = json_object_get(description, "inputs");
    const json_t *targets = json_object_get(description, "targets");
    if (json_array_size(targets) == 0 || json_array_size(targets) > MDN_MAX_TARGETS)
        return fail_key("targets");
    for (size_t i = 0; i < json_array_size(inputs); i++)
        MDN_TRY(read_input(json_array_get(inputs, i), &encoder->inputs[encoder->n_inputs++]));
    for (size_t t = 0; t < json_array_size(targets); t++)
        MDN_TRY(read_target(json_array_get(targets, t), encoder, encoder->n_targets++));
    MDN_TRY(read_optional_field(description, "weight", &encoder->weight));
    MDN_TRY(read_optional_field(description, "event", &encoder->event));
    MDN_TRY(read_bound(description, "lower", &encoder->lower));
    MDN_TRY(read_bound(description, "upper", &encoder->upper));
    MDN_TRY(read_flag(description, "robust", &encoder->robust));
    if (encoder->lower >= encoder->upper)
        return fail_key("lower");
    if (encoder->n_targets > 1 && mdn_encoder_has_tails(encoder))
        return fail_key("targets");
    return mdn_encoder_lay_out(encoder);
}

mdn_status mdn_read_encoder(json_t *description, mdn_encoder **out)
{
    const json_t *inputs = json_object_get(description, "inputs");
    if (!json_is_array(inputs) || json_array_size(inputs) > MDN_MAX_COLUMNS)
        return fail_key("inputs");
    MDN_TRY(mdn_encoder_new(json_array_size(inputs), out));
    mdn_status status = read_columns(description, *out);
    if (status != MDN_OK)
        mdn_encoder_free(*out);
    return status;
}

mdn_status mdn_read_recipe(json_t *member, mdn_options *recipe)
{
    json_t *options = json_object_get(member, "options"), *value;
    if (!json_is_object(options))
        return fail_key("options");
    const char *name;
    json_object_foreach (options, name, value) {
        if (!json_is_string(value))
            return fail_key(name);
        MDN_TRY(mdn_options_set(recipe, name, json_string_value(value)));
    }
    return MDN_OK;
}

mdn_status mdn_read_record(json_t *member, mdn_member *out)
{
    MDN_TRY(read_real(member, "weight", DBL_TRUE_MIN, 1, &out->weight));
    const json_t *history = json_object_get(member, "history");
    const json_t *training = json_object_get(history, "training");
    const json_t *validation = json_object_get(history, "validation");
    json_int_t best_epoch = json_integer_value(json_object_get(member, "best_epoch"));
    size_t n_epochs = json_array_size(training);
    if (!json_is_array(training) || json_array_size(validation) != n_epochs || best_epoch < 0 ||
        (size_t)best_epoch > n_epochs)
        return fail_key("history");

    mdn_epoch_losses *epochs = mdn_alloc(n_epochs, sizeof *epochs);
    if (!epochs)
        return MDN_ERR_MEMORY;
    for (size_t e = 0; e < n_epochs; e++)
        epochs[e] = (mdn_epoch_losses){real_of(json_array_get(training, e)),
                                       real_of(json_array_get(validation, e))};
    out->history = (mdn_history){epochs, n_epochs, (size_t)best_epoch};
    return MDN_OK;
}
