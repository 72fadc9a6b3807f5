#include "serialize/json.h"

#include <errno.h>
#include <locale.h>
#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

/* Jansson converts reals in the thread's locale, and aborts on a decimal point of several bytes. */
static locale_t enter_plain_locale(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static void leave_plain_locale(locale_t before)
{
    freelocale(uselocale(before));
}

/*
 * When its token buffer cannot grow, Jansson drops a character and goes on, to a wrong value or an
 * abort. So it reads ["   ",TEXT], whose blank string is longer than any token of TEXT, and is
 * stopped within that string if memory runs out. The buffer's size is always even, so an odd
 * length leaves room for the closing quote.
 */
typedef struct padded {
    char *bytes;
    size_t size, closing_quote, n_read;
} padded;

static padded pad(const char *text, size_t length)
{
    padded p = {.closing_quote = 2 + (length | 1)};
    p.size = p.closing_quote + 2 + length + 1;
    if ((p.bytes = mdn_alloc(p.size, 1))) {
        memset(mempcpy(p.bytes, "[\"", 2), ' ', length | 1);
        *(char *)mempcpy(mempcpy(p.bytes + p.closing_quote, "\",", 2), text, length) = ']';
    }
    return p;
}

static size_t read_padded(void *buffer, size_t capacity, void *context)
{
    padded *p = context;
    if (p->n_read == p->closing_quote && errno == ENOMEM)
        return 0;
    size_t end = p->n_read < p->closing_quote ? p->closing_quote : p->size;
    size_t count = mdn_min(capacity, end - p->n_read);
    memcpy(buffer, p->bytes + p->n_read, count);
    p->n_read += count;
    return count;
}

mdn_status mdn_json_parse(const char *text, size_t length, const char *what, mdn_status bad,
                          json_t **out)
{
    *out = NULL;
    padded p = pad(text, length);
    locale_t before = p.bytes ? enter_plain_locale() : (locale_t)0;
    if (!before) {
        free(p.bytes);
        return mdn_fail_memory();
    }
    json_error_t error;
    errno = 0;
    json_t *pair = json_load_callback(read_padded, &p, JSON_REJECT_DUPLICATES, &error);
    const bool lacks_memory = errno == ENOMEM;
    leave_plain_locale(before);
    free(p.bytes);
    if (!pair && lacks_memory)
        return mdn_fail_memory();
    if (!pair) {
        const size_t position = (size_t)error.position - (p.closing_quote + 2);
        return position > length
                   ? mdn_fail(bad, "%s is not JSON: it ends too soon", what)
                   : mdn_fail(bad, "%s is not JSON: %s, at byte %zu", what, error.text, position);
    }
    if (json_array_size(pair) == 2 && json_is_object(json_array_get(pair, 1)))
        *out = json_incref(json_array_get(pair, 1));
    json_decref(pair);
    return *out ? MDN_OK : mdn_fail(bad, "%s is not one JSON object", what);
}

/* Into our own memory: a host may have given Jansson another allocator. */
mdn_status mdn_json_write(const json_t *value, size_t flags, char **text)
{
    *text = NULL;
    locale_t before = value ? enter_plain_locale() : (locale_t)0;
    if (!before)
        return mdn_fail_memory();
    size_t length = json_dumpb(value, NULL, 0, flags);
    char *buffer = length ? mdn_alloc(length + 1, 1) : NULL;
    bool written = buffer && json_dumpb(value, buffer, length, flags) == length;
    leave_plain_locale(before);
    if (!written) {
        free(buffer);
        return mdn_fail_memory();
    }
    *text = buffer;
    return MDN_OK;
}

json_t *mdn_json_append(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

json_t *mdn_json_put(json_t *object, const char *key, json_t *item)
{
    if (json_object_set_new(object, key, item) == 0)
        return object;
    json_decref(object);
    return NULL;
}
