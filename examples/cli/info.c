/* mdn info */
#include "files.h"
#include "print.h"

static void print_info(json_t *info)
{
    json_dumpf(info, stdout, JSON_INDENT(2));
}

static json_t *json_of_model(const mdn_model *model)
{
    size_t size;
    check(mdn_model_info(model, NULL, 0, &size));
    char *text = allocate(size, 1);
    check(mdn_model_info(model, text, size, &size));
    json_error_t error;
    json_t *result = json_loads(text, 0, &error);
    if (!result)
        fail("%s", error.text);
    free(text);
    return result;
}

static void info(const arguments *args)
{
    mdn_model *model = load_model(args->operands[0]);
    print_result(args, json_of_model(model), print_info);
    mdn_model_free(model);
}

const command info_command = {
    .name = "info",
    .usage = "MODEL [--json]",
    .n_operands = 1,
    .summary = "Show what a model reads, predicts and was trained with.",
    .description = "Shows a model's inputs and targets, and for each member the options that "
                   "the user and the preset chose. The JSON adds the loss of every epoch.",
    .examples = "mdn info weather.safetensors\n",
    .flags = (const flag[]){JSON_FLAG, {0}},
    .run = info,
};
