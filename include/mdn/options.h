/* Options, set by name from text. docs/options.md lists them. */
#ifndef MDN_OPTIONS_H
#define MDN_OPTIONS_H

#include "status.h"
#include "types.h"

MDN_BEGIN_DECLS

/** Makes a set of options with none given. */
MDN_API mdn_status mdn_options_new(mdn_options **out);
MDN_API void mdn_options_free(mdn_options *options);

/**
 * Gives an option a value, which beats the preset in whichever order the two are set. Numbers use
 * a decimal point in every locale. Lists are separated by commas; put a name that holds a comma in
 * double quotes. On failure the option keeps its value.
 */
MDN_API mdn_status mdn_options_set(mdn_options *options, const char *name, const char *value);

/**
 * The text that the option was given, or NULL if it was given none or does not exist. It is valid
 * until that option is set again.
 */
MDN_API const char *mdn_options_get(const mdn_options *options, const char *name);

/**
 * Describes the option at `index`, for help texts and bindings. `field` is "name", "group"
 * ("reading", "columns", "network", "training" or "running"), "values" (what it accepts), "default"
 * or "help". Returns NULL past the last option and for any other field.
 */
MDN_API const char *mdn_option_describe(size_t index, const char *field);

MDN_END_DECLS

#endif
