/* From a fuzzer's bytes to the library's arguments. */
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "serialize/safetensors.h"

bool accepts(mdn_status status)
{
    require(status != MDN_ERR_MEMORY);
    require(status == MDN_OK || *mdn_last_error());
    return status == MDN_OK;
}

char *copy_of(const uint8_t *data, size_t size)
{
    char *copy = malloc(mdn_max(size, 1));
    require(copy);
    return memcpy(copy, data, size);
}

char *take_text(const uint8_t **data, size_t *size)
{
    const uint8_t *end = memchr(*data, '\0', *size);
    size_t taken = end ? (size_t)(end - *data) + 1 : 0;
    char *text = strndup((const char *)*data, taken);
    require(text);
    *data += taken;
    *size -= taken;
    return text;
}

mdn_options *options_from(char *lines)
{
    mdn_options *options;
    require(mdn_options_new(&options) == MDN_OK);
    for (char *value; (value = strsep(&lines, "\n"));) {
        const char *name = strsep(&value, "=");
        if (accepts(mdn_options_set(options, name, value)))
            require(strcmp(mdn_options_get(options, name), value) == 0);
    }
    return options;
}

const char *file_of(const void *bytes, size_t size)
{
    static int descriptor = -1;
    static char path[32];
    if (descriptor < 0) {
        descriptor = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    require(pwrite(descriptor, bytes, size, 0) == (ssize_t)size);
    require(ftruncate(descriptor, (off_t)size) == 0);
    return path;
}

void mend_header_length(char *bytes, size_t size)
{
    static const char key[] = "data_offsets", ending[] = "]}}";
    const char *header = bytes + mdn_min(size, MDN_LENGTH_BYTES), *end = bytes + size;
    const char *next = memmem(header, (size_t)(end - header), key, strlen(key));
    if (next)
        next = memmem(next, (size_t)(end - next), ending, strlen(ending));
    if (!next)
        return;
    for (next += strlen(ending); next < end && *next == ' ';)
        next++;
    uint64_t length = (uint64_t)(next - header);
    memcpy(bytes, &length, sizeof length);
}
