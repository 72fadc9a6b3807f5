/* A growing list of owned strings: names, and notices for the user. All zeros is an empty list. */
#ifndef MDN_BASE_STRINGS_H
#define MDN_BASE_STRINGS_H

#include "base/error.h"

typedef struct mdn_strings {
    char **items;
    size_t count, capacity;
} mdn_strings;

mdn_status mdn_strings_add(mdn_strings *list, const char *text, size_t length);
mdn_status mdn_strings_printf(mdn_strings *list, const char *format, ...) MDN_PRINTF(2);
mdn_status mdn_strings_extend(mdn_strings *list, const mdn_strings *more);

/* Frees the strings and leaves the list empty. */
void mdn_strings_clear(mdn_strings *list);

/* NULL past the last. */
static inline const char *mdn_strings_at(const mdn_strings *list, size_t index)
{
    return index < list->count ? list->items[index] : NULL;
}

#endif
