/* mdn import */
#include "files.h"
#include "print.h"

static json_t *read_description(const char *path)
{
    json_error_t error;
    json_t *description =
        path ? json_load_file(path, JSON_REJECT_DUPLICATES, &error) : json_object();
    if (!description && !path)
        fail("out of memory");
    if (!description && error.line < 1)
        fail("%s", error.text);
    if (!description)
        fail("%s, line %d: %s", path, error.line, error.text);
    if (!json_is_object(description))
        fail("%s: expected a JSON object", path);
    return description;
}

static void import(const arguments *args)
{
    const char *output = given(args, "output"), *path = given(args, "description");
    require_distinct(args, output, args->operands[0]);
    require_distinct(args, output, path);
    require_model_path(args, output);

    json_t *description = read_description(path);
    char *text = json_dumps(description, 0);
    if (!text)
        fail("out of memory");
    mdn_model *model;
    check(mdn_model_import(args->operands[0], text, &model));
    check(mdn_model_save(model, output));
    mdn_model_free(model);
    free(text);
    json_decref(description);
}

static const flag flags[] = {
    {.name = "output",
     .letter = 'o',
     .value = "MODEL",
     .is_required = true,
     .help = "Save the model to this file."},
    {.name = "description", .value = "JSON", .help = "Read the description from this file."},
    {0},
};

const command import_command = {
    .name = "import",
    .usage = "WEIGHTS -o MODEL [--FLAG VALUE]...",
    .n_operands = 1,
    .summary = "Make a model from weights trained in PyTorch.",
    .description = "Makes a model from the state dict of an MLP, saved as safetensors.",
    .examples = "mdn import net.safetensors --description net.json -o model.safetensors\n",
    .flags = flags,
    .run = import,
};
