/* The input is a description, a NUL, and a state dict, whose header's length is put right first. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *description = take_text(&data, &size);
    char *bytes = copy_of(data, size);
    mend_header_length(bytes, size);
    mdn_model *model;
    if (accepts(mdn_model_import(file_of(bytes, size), description, &model)))
        use_model(model);
    mdn_model_free(model);
    free(bytes);
    free(description);
    return 0;
}
