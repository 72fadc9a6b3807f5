/* A model from a PyTorch state dict and the user's description of it. */
#include <float.h>
#include <string.h>

#include "base/memory.h"
#include "mdn/file.h"
#include "model/model.h"
#include "serialize/modules.h"

enum { KEY_SIZE = 256 };

typedef struct importer {
    json_t *description;
    mdn_safetensors file;
    json_t *unused; /* The file's tensors that have no place yet. */
    mdn_modules modules;
    size_t order[MDN_N_PARTS]; /* The parts of the head, as the file has them. */
    bool targets_first;
    size_t n_inputs, n_targets;
    mdn_options *recipe;
    mdn_model *model;
} importer;

/* The description. */

static mdn_status fail_key(const char *key, const char *expected)
{
    return mdn_fail(MDN_ERR_ARGUMENT, "the description's \"%s\" must be %s", key, expected);
}

/* NULL if it is absent or null. */
static json_t *given(const importer *im, const char *key)
{
    json_t *value = json_object_get(im->description, key);
    return json_is_null(value) ? NULL : value;
}

static const char *name_at(const importer *im, const char *key, size_t index)
{
    return json_string_value(json_array_get(given(im, key), index));
}

static mdn_status check_names(const json_t *list, const char *key)
{
    json_t *seen = json_object();
    bool valid = json_is_array(list);
    for (size_t i = 0; valid && seen && i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        valid = name && !json_object_get(seen, name);
        seen = valid ? mdn_json_put(seen, name, json_true()) : seen;
    }
    mdn_status status = seen ? MDN_OK : mdn_fail_memory();
    json_decref(seen);
    return valid ? status : fail_key(key, "a list of distinct names");
}

static mdn_status check_keys(const importer *im)
{
    enum { N_LISTS = 6 };
    static const char *const keys[] = {"inputs",      "targets",    "layers",     "heads",
                                       "order",       "ignore",     "activation", "scale_function",
                                       "min_scale",   "input_mean", "input_std",  "layout",
                                       "target_mean", "target_std"};
    const char *key;
    json_t *value;
    json_object_foreach (im->description, key, value) {
        size_t k = 0;
        while (k < MDN_COUNT(keys) && strcmp(keys[k], key) != 0)
            k++;
        if (k == MDN_COUNT(keys))
            return mdn_fail(MDN_ERR_ARGUMENT, "the description has an unknown key \"%s\"", key);
        if (k < N_LISTS && !json_is_null(value))
            MDN_TRY(check_names(value, key));
    }
    return MDN_OK;
}

/* No tensor shows these, and a wrong guess would give wrong answers without a sign. */
static mdn_status read_functions(importer *im)
{
    static const char *const keys[][2] = {{"activation", "given, as relu, silu or tanh"},
                                          {"scale_function", "given, as softplus or exp"}};
    for (size_t i = 0; i < MDN_COUNT(keys); i++) {
        const char *value = json_string_value(given(im, keys[i][0]));
        if (!value)
            return fail_key(keys[i][0], keys[i][1]);
        MDN_TRY(mdn_options_set(im->recipe, keys[i][0], value));
    }
    const json_t *min_scale = given(im, "min_scale");
    im->recipe->min_scale = json_number_value(min_scale);
    if (min_scale &&
        (!json_is_number(min_scale) || im->recipe->min_scale < 0 || im->recipe->min_scale > 10))
        return fail_key("min_scale", "a number from 0 to 10");
    return MDN_OK;
}

static mdn_status read_layout(importer *im)
{
    const char *layout = json_string_value(given(im, "layout"));
    im->targets_first = layout && strcmp(layout, "targets_first") == 0;
    if (given(im, "layout") && !im->targets_first &&
        !(layout && strcmp(layout, "components_first") == 0))
        return fail_key("layout", "components_first or targets_first");

    bool ordered = given(im, "order") && im->modules.heads.count == 1;
    for (size_t i = 0; i < MDN_N_PARTS; i++) {
        const char *name = ordered ? name_at(im, "order", i) : mdn_part_names[i];
        size_t part = 0;
        while (name && part < MDN_N_PARTS && strcmp(name, mdn_part_names[part]) != 0)
            part++;
        if (!name || part == MDN_N_PARTS || name_at(im, "order", MDN_N_PARTS))
            return fail_key("order", "a list of logits, means and scales");
        im->order[i] = part;
    }
    return MDN_OK;
}

static mdn_status read_modules(importer *im)
{
    json_object_del(im->unused, MDN_METADATA);
    const char *name;
    for (size_t i = 0; (name = name_at(im, "ignore", i)); i++)
        json_object_del(im->unused, name);
    for (size_t i = 0; (name = name_at(im, "layers", i)); i++)
        MDN_TRY(mdn_strings_add(&im->modules.layers, name, strlen(name)));
    for (size_t i = 0; (name = name_at(im, "heads", i)); i++)
        MDN_TRY(mdn_strings_add(&im->modules.heads, name, strlen(name)));
    size_t n_heads = im->modules.heads.count;
    if (given(im, "heads") && n_heads != 1 && n_heads != MDN_N_PARTS)
        return fail_key("heads", "one fused module, or those for logits, means and scales");
    MDN_TRY(mdn_find_modules(im->unused, given(im, "layers"), &im->modules));
    if (im->modules.layers.count > MDN_MAX_HIDDEN_LAYERS)
        return mdn_fail(MDN_ERR_LIMIT, "it has more than %d hidden layers", MDN_MAX_HIDDEN_LAYERS);
    return MDN_OK;
}

/* The network's shape. Where tensors disagree it follows the majority, so the odd one is named. */

static size_t dimension(const importer *im, const char *module, const char *tensor, size_t axis)
{
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s.%s", module, tensor);
    return mdn_safetensors_dimension(&im->file, key, axis);
}

/* `hint` is what the rest of the network expects. */
static size_t n_outputs(const importer *im, const char *module, size_t hint)
{
    size_t n_rows = dimension(im, module, "weight", 0), n_biases = dimension(im, module, "bias", 0);
    return mdn_max(n_rows == 0 || (n_biases > 0 && n_biases == hint) ? n_biases : n_rows, 1);
}

/* The module after `n_layers` hidden layers. */
static const char *module_after(const importer *im, size_t n_layers)
{
    const char *layer = mdn_strings_at(&im->modules.layers, n_layers);
    return layer ? layer : im->modules.heads.items[0];
}

/* How many columns the description shows under these three keys, or 0. */
static size_t n_described(const importer *im, const char *const keys[3])
{
    size_t count = 0;
    for (size_t i = 0; i < 3 && count == 0; i++) {
        const json_t *value = given(im, keys[i]);
        if (json_is_string(value))
            count = mdn_safetensors_dimension(&im->file, json_string_value(value), 0);
        else
            count = json_array_size(value) + json_is_number(value);
    }
    return count;
}

static const char *const input_keys[] = {"inputs", "input_mean", "input_std"};
static const char *const target_keys[] = {"targets", "target_mean", "target_std"};

static mdn_status find_shape(importer *im)
{
    mdn_options *recipe = im->recipe;
    char **heads = im->modules.heads.items;
    im->n_inputs = n_described(im, input_keys);
    if (im->n_inputs == 0)
        im->n_inputs = mdn_max(dimension(im, module_after(im, 0), "weight", 1), 1);
    size_t widest = 0;
    for (size_t i = 0; i < im->modules.layers.count; i++) {
        size_t hint = dimension(im, module_after(im, i + 1), "weight", 1);
        recipe->hidden.width[recipe->hidden.count++] = n_outputs(im, module_after(im, i), hint);
        widest = mdn_max(widest, recipe->hidden.width[i]);
    }

    im->n_targets = n_described(im, target_keys);
    if (im->modules.heads.count == 1) {
        im->n_targets = mdn_min(mdn_max(im->n_targets, 1), MDN_MAX_TARGETS + 1);
        recipe->components = mdn_divide_up(n_outputs(im, heads[0], 0), 1 + 2 * im->n_targets);
    } else {
        size_t n_means = n_outputs(im, heads[MDN_MEANS], n_outputs(im, heads[MDN_SCALES], 0));
        recipe->components = n_outputs(im, heads[MDN_LOGITS], n_means / mdn_max(im->n_targets, 1));
        if (im->n_targets == 0)
            im->n_targets = mdn_max(n_means / recipe->components, 1);
    }
    if (im->n_inputs > MDN_MAX_COLUMNS || im->n_targets > MDN_MAX_TARGETS ||
        recipe->components > MDN_MAX_COMPONENTS || widest > MDN_MAX_WIDTH)
        return mdn_fail(MDN_ERR_LIMIT,
                        "the network is past a limit: %d inputs, %d targets, %d components or a "
                        "width of %d",
                        MDN_MAX_COLUMNS, MDN_MAX_TARGETS, MDN_MAX_COMPONENTS, MDN_MAX_WIDTH);
    return MDN_OK;
}

/* The columns. */

static mdn_status take_tensor(importer *im, const char *key, mdn_dimensions shape,
                              mdn_stored_tensor *tensor)
{
    json_object_del(im->unused, key);
    return mdn_safetensors_find(&im->file, key, shape, tensor);
}

/* Leaves `*value` alone if the key is not given. */
static mdn_status read_constant(importer *im, const char *key, size_t index, size_t count,
                                double least, double *value)
{
    const json_t *source = given(im, key);
    if (json_is_string(source)) {
        mdn_stored_tensor tensor;
        MDN_TRY(take_tensor(im, json_string_value(source), (mdn_dimensions){1, 1, count}, &tensor));
        *value = mdn_stored_value(&tensor, index);
    } else if (source) {
        const json_t *item = json_is_array(source) ? json_array_get(source, index) : source;
        if ((json_is_array(source) ? json_array_size(source) : 1) != count || !json_is_number(item))
            return mdn_fail(MDN_ERR_ARGUMENT, "the description's \"%s\" must be %zu numbers", key,
                            count);
        *value = json_number_value(item);
    }
    return *value >= least && *value <= DBL_MAX
               ? MDN_OK
               : fail_key(key, least > 0 ? "finite and above 0" : "finite");
}

static mdn_status read_column(importer *im, const char *const keys[3], size_t index, size_t count,
                              mdn_field *field, double *center, double *scale)
{
    char made_up[32] = "y";
    if (keys == input_keys || count > 1)
        snprintf(made_up, sizeof made_up, "%c%zu", keys == input_keys ? 'x' : 'y', index + 1);
    const char *name = name_at(im, keys[0], index);
    MDN_TRY(mdn_field_set(field, name ? name : made_up, MDN_NUMBER, (mdn_format){0}));
    *scale = 1;
    MDN_TRY(read_constant(im, keys[1], index, count, -DBL_MAX, center));
    return read_constant(im, keys[2], index, count, DBL_MIN, scale);
}

static mdn_status read_columns(importer *im)
{
    mdn_encoder *encoder;
    MDN_TRY(mdn_encoder_new(im->n_inputs, &encoder));
    MDN_TRY(mdn_model_create(encoder, &im->model));
    for (size_t i = 0; i < im->n_inputs; i++) {
        mdn_input *input = &encoder->inputs[encoder->n_inputs++];
        input->continuous = true;
        MDN_TRY(read_column(im, input_keys, i, im->n_inputs, &input->field, &input->center,
                            &input->scale));
    }
    for (size_t t = 0; t < im->n_targets; t++) {
        MDN_TRY(read_column(im, target_keys, t, im->n_targets, &encoder->targets[t],
                            &encoder->center[t], &encoder->scale[t]));
        encoder->sd[encoder->n_targets++] = encoder->scale[t];
    }
    return mdn_encoder_lay_out(encoder);
}

/* The weights. */

/* Where a row of the file's heads, laid end to end, goes in our output layer. */
static size_t output_row(const importer *im, size_t row)
{
    mdn_shape shape = {im->recipe->components, im->n_targets, false};
    for (size_t i = 0;; i++) {
        size_t part = im->order[i];
        size_t n_rows = shape.n_components * (part == MDN_LOGITS ? 1 : shape.n_targets);
        if (row >= n_rows) {
            row -= n_rows;
            continue;
        }
        size_t k = im->targets_first ? row % shape.n_components : row / shape.n_targets;
        size_t t = im->targets_first ? row / shape.n_components : row % shape.n_targets;
        if (part == MDN_LOGITS)
            return row;
        return part == MDN_MEANS ? mdn_shape_mean(shape, k, t) : mdn_shape_scale(shape, k, t);
    }
}

/* Finds a module that gives `n_rows` of a layer's rows, and copies it if there are parameters. */
static mdn_status read_module(importer *im, const char *module, const mdn_network *network,
                              size_t layer, size_t first_row, size_t n_rows)
{
    for (size_t is_bias = 0; is_bias < 2; is_bias++) {
        mdn_tensor ours;
        mdn_network_tensor(network, network->params, 2 * layer + is_bias, &ours);
        mdn_view view = is_bias ? mdn_view_transposed(ours.view) : ours.view;
        mdn_dimensions shape = {ours.rank, is_bias ? 1 : n_rows, is_bias ? n_rows : view.n_columns};
        char key[KEY_SIZE];
        snprintf(key, sizeof key, "%s.%s", module, is_bias ? "bias" : "weight");
        mdn_stored_tensor theirs;
        MDN_TRY(take_tensor(im, key, shape, &theirs));
        for (size_t i = 0; network->params && i < n_rows; i++) {
            size_t row = layer + 1 < network->n_layers ? i : output_row(im, first_row + i);
            for (size_t j = 0; j < view.n_columns; j++)
                MDN_TRY(mdn_stored_float(&theirs, key, i * view.n_columns + j,
                                         mdn_view_at(view, row, j)));
        }
    }
    return MDN_OK;
}

static mdn_status read_weights(importer *im, const mdn_network *network)
{
    const mdn_modules *modules = &im->modules;
    size_t last = modules->layers.count, n_logits = im->recipe->components;
    for (size_t i = 0; i < last; i++)
        MDN_TRY(read_module(im, modules->layers.items[i], network, i, 0, network->layers[i].n_out));
    if (modules->heads.count == 1)
        return read_module(im, modules->heads.items[0], network, last, 0,
                           network->layers[last].n_out);
    for (size_t part = 0, row = 0; part < MDN_N_PARTS; part++) {
        size_t n_rows = part == MDN_LOGITS ? n_logits : n_logits * im->n_targets;
        MDN_TRY(read_module(im, modules->heads.items[part], network, last, row, n_rows));
        row += n_rows;
    }
    return MDN_OK;
}

static mdn_status import(importer *im, const char *bytes, size_t size)
{
    MDN_TRY(mdn_safetensors_open(bytes, size, &im->file));
    im->unused = json_object();
    if (json_object_update(im->unused, im->file.header) != 0)
        return mdn_fail_memory();
    MDN_TRY(mdn_options_new(&im->recipe));
    MDN_TRY(check_keys(im));
    MDN_TRY(read_functions(im));
    MDN_TRY(read_modules(im));
    MDN_TRY(read_layout(im));
    MDN_TRY(find_shape(im));
    MDN_TRY(read_columns(im));

    /* The parameters are allocated only once the file is known to hold them. */
    mdn_member plan;
    MDN_TRY(mdn_model_plan_member(im->model, im->recipe, &plan));
    MDN_TRY(read_weights(im, &plan.network));
    if (json_object_size(im->unused) > 0)
        return mdn_fail(MDN_ERR_FORMAT,
                        "tensor \"%s\" has no place in a chain of linear layers; "
                        "if it plays no part, name it in the description's \"ignore\"",
                        json_object_iter_key(json_object_iter(im->unused)));
    MDN_TRY(mdn_model_add_member(im->model, im->recipe));
    return read_weights(im, &im->model->members[0].network);
}

mdn_status mdn_model_import(const char *path, const char *description, mdn_model **out)
{
    MDN_REQUIRE_OUT(out);
    MDN_REQUIRE(path);
    MDN_REQUIRE(description);
    importer im = {0};
    MDN_TRY(mdn_json_parse(description, strlen(description), "the description", MDN_ERR_ARGUMENT,
                           &im.description));
    char *bytes;
    size_t size;
    mdn_status status = mdn_safetensors_read(path, &bytes, &size);
    if (status == MDN_OK)
        status = import(&im, bytes, size);
    if (status != MDN_OK)
        mdn_set_error("%s: %s", path, mdn_last_error());
    free(bytes);
    json_decref(im.description);
    json_decref(im.file.header);
    json_decref(im.unused);
    mdn_strings_clear(&im.modules.layers);
    mdn_strings_clear(&im.modules.heads);
    mdn_options_free(im.recipe);
    return mdn_model_deliver(status, im.model, out);
}
