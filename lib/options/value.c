#include "options/value.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Reads a number in [min, max] and the spaces around it. Returns what follows, or NULL. */
static const char *read_number(const char *text, double min, double max, double *value)
{
    text = skip_spaces(text);
    text += *text == '+';
    const char *end = mdn_parse_number(text, text + strlen(text), '.', value);
    return end != text && *value >= min && *value <= max ? skip_spaces(end) : NULL;
}

static bool parse_number(const mdn_option *option, const char *text, void *field)
{
    double value;
    const char *end = read_number(text, option->min, option->max, &value);
    if (!end || *end)
        return false;
    if (option->type == MDN_OPTION_REAL)
        *(double *)field = value;
    else if (value == floor(value))
        *(size_t *)field = (size_t)value;
    else
        return false;
    return true;
}

/* The choice at `index` among "a|b|c", or NULL past the last. */
static const char *choice_at(const char *choices, size_t index, size_t *length)
{
    for (; index > 0; index--) {
        choices = strchr(choices, '|');
        if (!choices)
            return NULL;
        choices++;
    }
    *length = strcspn(choices, "|");
    return choices;
}

static bool parse_choice(const char *choices, const char *text, size_t *field)
{
    const char *choice;
    for (size_t i = 0, length; (choice = choice_at(choices, i, &length)); i++) {
        if (strlen(text) == length && memcmp(text, choice, length) == 0) {
            *field = i;
            return true;
        }
    }
    return false;
}

static bool parse_widths(const char *text, mdn_widths *field)
{
    mdn_widths widths = {0};
    for (bool more = strcmp(text, "none") != 0; more; more = *text++ == ',') {
        double width;
        text = read_number(text, 1, MDN_MAX_WIDTH, &width);
        if (!text || (*text && *text != ',') || width != floor(width) ||
            widths.count == MDN_MAX_HIDDEN_LAYERS)
            return false;
        widths.width[widths.count++] = (size_t)width;
    }
    *field = widths;
    return true;
}

/* Copies one name, undoing CSV's quoting. Returns what follows it, or NULL if it is malformed. */
static const char *read_name(const char *text, char *name, size_t *length)
{
    text = skip_spaces(text);
    if (*text != '"') {
        *length = strcspn(text, ",");
        memcpy(name, text, *length);
        return *length ? text + *length : NULL;
    }
    for (*length = 0, text++; *text; text++) {
        if (*text == '"' && *++text != '"') {
            text = skip_spaces(text);
            return !*text || *text == ',' ? text : NULL;
        }
        name[(*length)++] = *text;
    }
    return NULL;
}

/* MDN_ERR_ARGUMENT comes back without a message. */
static mdn_status parse_names(const char *text, mdn_strings *field)
{
    mdn_strings names = {0};
    char *name = mdn_alloc(strlen(text), 1);
    mdn_status status = name ? MDN_OK : MDN_ERR_MEMORY;
    for (bool more = *text; more && status == MDN_OK;) {
        size_t length;
        text = read_name(text, name, &length);
        status = text ? mdn_strings_add(&names, name, length) : MDN_ERR_ARGUMENT;
        more = text && *text++ == ',';
    }
    free(name);
    mdn_strings_clear(status == MDN_OK ? field : &names);
    if (status == MDN_OK)
        *field = names;
    return status;
}

mdn_status mdn_option_parse(const mdn_option *option, const char *text, void *field)
{
    bool valid = true;
    switch (option->type) {
    case MDN_OPTION_INT:
    case MDN_OPTION_REAL:
        valid = parse_number(option, text, field);
        break;
    case MDN_OPTION_CHOICE:
        valid = parse_choice(option->values, text, field);
        break;
    case MDN_OPTION_WIDTHS:
        valid = parse_widths(text, field);
        break;
    case MDN_OPTION_TEXT:
        *(const char **)field = text;
        break;
    case MDN_OPTION_NAMES: {
        mdn_status status = parse_names(text, field);
        if (status != MDN_ERR_ARGUMENT)
            return status;
        valid = false;
    }
    }
    if (!valid)
        return mdn_fail(MDN_ERR_ARGUMENT, "option %s is \"%s\", expected %s", option->name, text,
                        option->values);
    return MDN_OK;
}

static mdn_status format_widths(const mdn_widths *widths, mdn_strings *list)
{
    char text[MDN_MAX_HIDDEN_LAYERS * MDN_NUMBER_SIZE] = "none";
    for (size_t i = 0, at = 0; i < widths->count; i++)
        at += (size_t)snprintf(text + at, sizeof text - at, i ? ",%zu" : "%zu", widths->width[i]);
    return mdn_strings_add(list, text, strlen(text));
}

mdn_status mdn_option_format(const mdn_option *option, const void *field, mdn_strings *list)
{
    if (option->type == MDN_OPTION_WIDTHS)
        return format_widths(field, list);
    if (option->type == MDN_OPTION_CHOICE) {
        size_t length = 0;
        const char *choice = choice_at(option->values, *(const size_t *)field, &length);
        return mdn_strings_add(list, choice, length);
    }
    char text[MDN_NUMBER_SIZE];
    double value =
        option->type == MDN_OPTION_REAL ? *(const double *)field : (double)*(const size_t *)field;
    return mdn_strings_add(list, text, mdn_format_number(value, text));
}
