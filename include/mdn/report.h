/* One self-contained HTML page about a model and a table. */
#ifndef MDN_REPORT_H
#define MDN_REPORT_H

#include "status.h"
#include "types.h"

MDN_BEGIN_DECLS

/**
 * Makes the page. `data` gives the column summary and the pictures of the table, and `test` the
 * rows to score; `test` may be NULL to score `data`. Release `*html` with mdn_report_free().
 */
MDN_API mdn_status mdn_report(const mdn_model *model, const mdn_dataset *data,
                              const mdn_dataset *test, const mdn_options *options, char **html);
MDN_API void mdn_report_free(char *html);

MDN_END_DECLS

#endif
