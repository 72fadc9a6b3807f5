/*
 * libFuzzer's own mutations seldom leave JSON well formed, and see nothing of Jansson's parser. So
 * half of the time a whole word or number gives way to an extreme one, or to another of the
 * input's.
 */
#include <ctype.h>

#include "base/random.h"
#include "fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { MAX_WORD = 32 };

static const char extremes[] =
    "0 1 2 3 -1 64 65 256 1024 65536 100000 4294967295 4294967296 9223372036854775807 0.5 0.999999 "
    "1e-12 1e-38 1e-150 1e-300 5e-324 1e12 3e38 1e150 1e300 -1e300 1.7e308 -1.7e308 nan inf -inf "
    "true false null [] {} none";

typedef struct word {
    size_t start, length;
} word;

static bool is_in_word(char c)
{
    return c == '.' || c == '-' || c == '_' || isalnum((unsigned char)c);
}

static bool is_no_space(char c)
{
    return c != ' ';
}

static word random_word(mdn_random *random, const char *text, size_t size, bool (*belongs)(char))
{
    size_t start = (size_t)(mdn_random_uniform(random) * (double)size);
    while (start < size && belongs(text[start]))
        start++;
    while (start < size && !belongs(text[start]))
        start++;
    start = start < size ? start : 0;
    size_t length = 0;
    while (start + length < size && length < MAX_WORD && belongs(text[start + length]))
        length++;
    return (word){start, length};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    mdn_random random = {seed};
    double choice = mdn_random_uniform(&random);
    if (choice < 0.5 || size + MAX_WORD > max_size)
        return LLVMFuzzerMutate(data, size, max_size);

    char *text = (char *)data, copy[MAX_WORD];
    const char *source = choice < 0.85 ? extremes : text;
    word old = random_word(&random, text, size, is_in_word);
    word new = source == text ? random_word(&random, text, size, is_in_word)
                              : random_word(&random, extremes, strlen(extremes), is_no_space);
    memcpy(copy, source + new.start, new.length);
    memmove(text + old.start + new.length, text + old.start + old.length,
            size - old.start - old.length);
    memcpy(text + old.start, copy, new.length);
    return size - old.length + new.length;
}
