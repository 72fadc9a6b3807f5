/* Spaces in UTF-8 text. */
#ifndef MDN_DATA_TEXT_H
#define MDN_DATA_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* The bytes of the space that starts [at, end), or 0: ASCII, no-break, thin or narrow no-break. */
static inline size_t mdn_space_at(const char *at, const char *end)
{
    if (at < end && (*at == ' ' || *at == '\t'))
        return 1;
    if (end - at >= 2 && at[0] == '\xC2' && at[1] == '\xA0')
        return 2;
    bool thin =
        end - at >= 3 && at[0] == '\xE2' && at[1] == '\x80' && (at[2] == '\x89' || at[2] == '\xAF');
    return thin ? 3 : 0;
}

/* Narrows [*first, *end) to leave out the spaces around it. */
static inline void mdn_trim(const char **first, const char **end)
{
    for (size_t n; (n = mdn_space_at(*first, *end));)
        *first += n;
    for (size_t n = 1; n <= 3 && n <= (size_t)(*end - *first); n++) {
        if (mdn_space_at(*end - n, *end) == n) {
            *end -= n;
            n = 0;
        }
    }
}

#endif
