#include "data/text.h"

size_t mdn_place_among(mdn_span text, const char *lower_case_words)
{
    const char *word = lower_case_words;
    for (size_t place = 1;; place++) {
        const char *at = text.first;
        while (at < text.end && *word && *word != '|' &&
               *word == (mdn_is_letter(*at) ? *at | 0x20 : *at)) {
            at++;
            word++;
        }
        if (at == text.end && (*word == '|' || !*word))
            return place;
        while (*word != '|')
            if (!*word++)
                return 0;
        word++;
    }
}

int mdn_shown_length(mdn_span text)
{
    /* One line, free of control characters, and cut between characters. */
    const char *at = text.first;
    while (at < text.end && ((unsigned char)*at >= ' ' || *at == '\t') &&
           (at - text.first < 60 || (*at & 0xC0) == 0x80))
        at++;
    return (int)(at - text.first);
}
