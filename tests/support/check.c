#include "support/check.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

mdn_options *options_of(const char *settings)
{
    mdn_options *options;
    assert_ok(mdn_options_new(&options));
    char name[64], value[256];
    for (int used; sscanf(settings, " %63[^=]=%255s%n", name, value, &used) == 2; settings += used)
        assert_ok(mdn_options_set(options, name, value));
    check(settings[strspn(settings, " ")] == '\0', "cannot read the settings \"%s\"", settings);
    return options;
}

const char *public_data(const char *name)
{
    static char path[4096];
    const char *folder = getenv("MDN_DATA");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : MDN_TESTS_DIR "/../../shared/data",
             name);
    return access(path, R_OK) == 0 ? path : NULL;
}

void *guarded_alloc(size_t bytes)
{
    size_t page = (size_t)getpagesize(), span = mdn_round_up(bytes, page);
    char *start =
        mmap(NULL, span + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check(start != MAP_FAILED && mprotect(start + span, page, PROT_NONE) == 0, "cannot map pages");
    return start + span - bytes;
}

void guarded_free(void *memory, size_t bytes)
{
    size_t page = (size_t)getpagesize(), span = mdn_round_up(bytes, page);
    munmap((char *)memory + bytes - span, span + page);
}
