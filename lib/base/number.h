/* Numbers to and from text, the same in every locale. */
#ifndef MDN_BASE_NUMBER_H
#define MDN_BASE_NUMBER_H

#include "mdn/types.h"

MDN_BEGIN_DECLS

/* Reads the number that starts [first, last). Returns its end, or `first` if there is none. */
const char *mdn_parse_number(const char *first, const char *last, char decimal_point,
                             double *value);

enum { MDN_NUMBER_SIZE = 32 };

/* Writes short text that reads back as the same value, and a NUL. Returns the text's length. */
size_t mdn_format_number(double value, char text[MDN_NUMBER_SIZE]);

MDN_END_DECLS

#endif
