/* cmocka, and the assertions that every test shares. */
#ifndef MDN_TESTS_CHECK_H
#define MDN_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "mdn.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* The exit status by which a whole program reports itself skipped. */
enum { EXIT_SKIPPED = 77 };

/* cmocka leaves by longjmp; abort() tells the analyser that nothing runs after a failure. */
#define check(condition, ...)      \
    do {                           \
        if (!(condition)) {        \
            fail_msg(__VA_ARGS__); \
            abort();               \
        }                          \
    } while (0)

#define assert_ok(call) check((call) == MDN_OK, "%s: %s", #call, mdn_last_error())

/* The call gives `status`, with a message that holds `words`. */
#define assert_fails(call, status, words)                                                       \
    do {                                                                                        \
        assert_int_equal(call, status);                                                         \
        check(strstr(mdn_last_error(), words), "\"%s\" lacks \"%s\"", mdn_last_error(), words); \
    } while (0)

/* These are written so that NaN fails. */
#define assert_between(value, low, high)                                                         \
    do {                                                                                         \
        double value_ = (value), low_ = (low), high_ = (high);                                   \
        check(value_ >= low_ && value_ <= high_, "%s is %.12g, expected %.12g to %.12g", #value, \
              value_, low_, high_);                                                              \
    } while (0)

#define assert_near(value, want, tolerance)                            \
    do {                                                               \
        double want_ = (want), tolerance_ = (tolerance);               \
        assert_between(value, want_ - tolerance_, want_ + tolerance_); \
    } while (0)

#define assert_close(value, want, relative) assert_near(value, want, (relative)*fabs(want_))
#define assert_at_most(value, limit) assert_between(value, -INFINITY, limit)
#define assert_at_least(value, limit) assert_between(value, limit, INFINITY)

/* Options from "name=value name=value". */
mdn_options *options_of(const char *settings);

/*
 * The path of a public data file such as "tables/geyser.csv.gz", in the folder that the environment
 * variable MDN_DATA names, or else in ../shared/data. NULL if it is absent. Valid until the next
 * call.
 */
const char *public_data(const char *name);

/* Room that ends at an unreadable page, so that reading past it crashes. */
void *guarded_alloc(size_t bytes);
void guarded_free(void *memory, size_t bytes);

#endif
