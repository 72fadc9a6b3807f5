/* One self-contained HTML page about a model and a table. */
#ifndef MDN_REPORT_H
#define MDN_REPORT_H

#include "status.h"
#include "types.h"

MDN_BEGIN_DECLS

/**
 * Makes the page, as UTF-8 text that ends with a NUL. It needs no network or script, is under 1 MB,
 * and is the same in every locale. docs/report.md says what each plot shows.
 *
 * `data` gives the column summary and the pictures of the table, and `test` the rows to score. If
 * `test` is NULL or has no rows, `data` is scored, and the page says so. Both need the model's
 * inputs and targets, matched by name. Past 100,000 rows, an even sample of that many is scored.
 * Reads the options `seed` and `threads`; `options` may be NULL.
 *
 * Ownership: keeps none of its inputs. Release `*html` with mdn_report_free().
 * Threads: safe concurrently while nothing modifies the inputs.
 * Errors: MDN_ERR_ARGUMENT, MDN_ERR_MEMORY, or MDN_ERR_DATA for a table that lacks a column, has a
 * value that the model refuses, or has no row with its targets. Then `*html` is NULL.
 */
MDN_API mdn_status mdn_report(const mdn_model *model, const mdn_dataset *data,
                              const mdn_dataset *test, const mdn_options *options, char **html);
MDN_API void mdn_report_free(char *html);

MDN_END_DECLS

#endif
