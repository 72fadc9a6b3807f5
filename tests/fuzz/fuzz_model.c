/* The input is a model file. Its header's length and its checksum are put right first. */
#include "fuzz/fuzz.h"
#include "serialize/format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *bytes = copy_of(data, size);
    mend_header_length(bytes, size);
    if (size >= MDN_CHECKSUM_OFFSET + MDN_CHECKSUM_DIGITS)
        mdn_file_checksum(bytes, size, bytes + MDN_CHECKSUM_OFFSET);
    mdn_model *model;
    bool loaded = accepts(mdn_model_load_memory(bytes, size, &model));
    free(bytes);
    if (loaded)
        use_model(model);
    mdn_model_free(model);
    return 0;
}
