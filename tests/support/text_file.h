/* Tables as text, for the tests of reading and writing. */
#ifndef MDN_TESTS_TEXT_FILE_H
#define MDN_TESTS_TEXT_FILE_H

#include <stdio.h>

#include "support/check.h"

/* The path of the program's one temporary file, which is removed at exit. */
const char *text_path(void);

/* Empties that file and opens it for writing. */
FILE *start_text(void);

/* Makes `text` its content, and returns its path. */
const char *text_file(const char *text);

/* Reads that file with options such as "header=no", and `*out` may be NULL after a failure. */
mdn_status read_text(const char *settings, mdn_dataset **out);

/*
 * The table in one line, valid until the next call: "x,y|1,'a'|2,_" has a number column, a category
 * and a missing value. An index has * before its name, and a date column @.
 */
const char *table_text(const mdn_dataset *data);

#define assert_reads(text, settings, table)            \
    do {                                               \
        mdn_dataset *data_;                            \
        text_file(text);                               \
        assert_ok(read_text(settings, &data_));        \
        assert_string_equal(table_text(data_), table); \
        mdn_dataset_free(data_);                       \
    } while (0)

/* Reads the file and uses every column. Returns the first failure. */
mdn_status use_text(const char *settings);

#define assert_refuses(text, settings, words) \
    assert_fails((text_file(text), use_text(settings)), MDN_ERR_DATA, words)

#endif
