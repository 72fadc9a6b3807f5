#include "serialize/format.h"

#include <string.h>
#include <zlib.h>

void mdn_file_checksum(const void *bytes, size_t size, char digits[MDN_CHECKSUM_DIGITS])
{
    size_t after = MDN_CHECKSUM_OFFSET + MDN_CHECKSUM_DIGITS;
    uLong crc = crc32_z(0, bytes, MDN_CHECKSUM_OFFSET);
    crc = crc32_z(crc, (const Bytef *)bytes + after, size - after);
    char text[MDN_CHECKSUM_DIGITS + 1];
    snprintf(text, sizeof text, "%08x", (unsigned)crc);
    memcpy(digits, text, MDN_CHECKSUM_DIGITS);
}

bool mdn_file_tensor_at(const mdn_network *network, size_t member, size_t index,
                        mdn_file_tensor *tensor)
{
    mdn_tensor own;
    if (!mdn_network_tensor(network, network->params, index, &own))
        return false;
    snprintf(tensor->name, sizeof tensor->name, "members.%zu.%s", member, own.name);
    tensor->shape = (mdn_dimensions){own.rank, own.view.n_rows, own.view.n_columns};
    tensor->view = own.view;
    return true;
}
