/* What the fuzz targets share. Each aborts where the library breaks a promise. */
#ifndef MDN_TESTS_FUZZ_H
#define MDN_TESTS_FUZZ_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "mdn.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not %s; the last error: %s\n", __FILE__, __LINE__, #condition, \
                    mdn_last_error());                                                             \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Whether a call that may refuse its input took it. No small input justifies a lack of memory. */
bool accepts(mdn_status status);

/* A copy of exactly this size, so that reading past it is caught. */
char *copy_of(const uint8_t *data, size_t size);

/* Takes the text before the first NUL off the input, or none if it has no NUL. Free the result. */
char *take_text(const uint8_t **data, size_t *size);

/* Sets an option from each line "name=value", and cuts up `lines`. Wrong ones are passed over. */
mdn_options *options_from(char *lines);

/* The path of a file in memory, which holds these bytes until the next call. */
const char *file_of(const void *bytes, size_t size);

/* Makes a safetensors file state its header's length, so that mutations may change that length. */
void mend_header_length(char *bytes, size_t size);

/* Predicts, queries, describes and saves. */
void use_model(const mdn_model *model);

#endif
