/* Jansson, without the locale and with statuses. */
#ifndef MDN_SERIALIZE_JSON_H
#define MDN_SERIALIZE_JSON_H

#include <jansson.h>

#include "base/error.h"

/* Parses an object. `what` starts the message of a failure, whose status is `bad`. */
mdn_status mdn_json_parse(const char *text, size_t length, const char *what, mdn_status bad,
                          json_t **out);

/* Writes `value`, which may be NULL after a failed allocation. free() releases `*text`. */
mdn_status mdn_json_write(const json_t *value, size_t flags, char **text);

/*
 * These take `item` and return the container. If either is NULL or memory runs out, they release
 * both and return NULL, so that a whole tree is checked once.
 */
json_t *mdn_json_append(json_t *list, json_t *item);
json_t *mdn_json_put(json_t *object, const char *key, json_t *item);

#endif
