#include "data/csv/syntax.h"

#include <string.h>

typedef signed char bytes __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte must be the lowest");

/* The next quote, line end, NUL or byte outside ASCII, or some other control character. */
static const char *skip_plain(const char *at)
{
    for (;; at += sizeof(bytes)) {
        bytes block;
        memcpy(&block, at, sizeof block);
        halves found = (halves)(((block <= '\r') & (block != '\t')) | (block == '"'));
        if (found[0] | found[1])
            return at + (found[0] ? __builtin_ctzll(found[0]) : 64 + __builtin_ctzll(found[1])) / 8;
    }
}

/* The length of the UTF-8 character at `at`, or 0 for NUL and whatever RFC 3629 forbids. */
static size_t character_size(const char *at)
{
    const unsigned char *c = (const unsigned char *)at;
    if (c[0] < 0x80)
        return c[0] != 0;
    size_t size = c[0] < 0xE0 ? 2 : c[0] < 0xF0 ? 3 : 4;
    unsigned low = c[0] == 0xE0 ? 0xA0 : c[0] == 0xF0 ? 0x90 : 0x80;
    unsigned high = c[0] == 0xED ? 0x9F : c[0] == 0xF4 ? 0x8F : 0xBF;
    if (c[0] < 0xC2 || c[0] > 0xF4 || c[1] < low || c[1] > high)
        return 0;
    for (size_t i = 2; i < size; i++)
        if ((c[i] & 0xC0) != 0x80)
            return 0;
    return size;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_separator(char c, mdn_dialect dialect)
{
    return c == dialect.separator || (c == '\t' && dialect.separator == ' ');
}

/* A quote is special only at the start of a cell, so that 5" in the middle of one is just text. */
static bool opens_cell(const char *quote, const char *record, mdn_dialect dialect)
{
    while (quote > record && is_blank(quote[-1]) && !is_separator(quote[-1], dialect))
        quote--;
    return dialect.quotes && (quote == record || is_separator(quote[-1], dialect));
}

bool mdn_next_record(mdn_scanner *scanner, mdn_record *record)
{
    const char *end = scanner->text.end;
    size_t line = scanner->line;
    bool quoted = false;
    for (const char *at = scanner->text.first; scanner->text.first < end;) {
        at = skip_plain(at);
        /* Text to come may finish a character, a doubled quote or a CRLF. */
        if (scanner->is_last ? at == end && quoted : end - at < 4)
            return false;

        if (*at == '\n' || *at == '\r' || at == end) {
            *record = (mdn_record){{scanner->text.first, at}, scanner->line};
            at += (at < end) + (at[0] == '\r' && at[1] == '\n');
            line++;
            if (quoted)
                continue;
            scanner->text.first = at;
            scanner->line = line;
            if (record->text.first < record->text.end)
                return true;
        } else if (*at == '"') {
            if (quoted && at[1] == '"')
                at++;
            else
                quoted = !quoted && opens_cell(at, scanner->text.first, scanner->dialect);
            at++;
        } else {
            size_t size = character_size(at);
            if ((scanner->is_invalid = size == 0)) {
                scanner->line = line;
                return false;
            }
            at += size;
        }
    }
    return false;
}

/* The quote that closes the one at `open`, or `end`. */
static const char *closing_quote(const char *open, const char *end, bool *has_escapes)
{
    for (const char *at = open + 1; at < end; at++) {
        if (*at != '"')
            continue;
        if (at + 1 == end || at[1] != '"')
            return at;
        *has_escapes = true;
        at++;
    }
    return end;
}

bool mdn_next_cell(mdn_cursor *cursor, mdn_cell *cell)
{
    mdn_dialect dialect = cursor->dialect;
    const char *first = cursor->at, *end = cursor->end;
    bool aligned = dialect.separator == ' ';
    while (first < end && is_blank(*first) && (aligned || *first != dialect.separator))
        first++;
    *cell = (mdn_cell){.text = {end, end}};
    if (first > end || (first == end && aligned))
        return false;

    bool quoted = dialect.quotes && first < end && *first == '"', has_escapes = false;
    const char *close = quoted ? closing_quote(first, end, &has_escapes) : first, *at = close;
    while (at < end && !is_separator(*at, dialect))
        at++;
    cursor->at = at + 1;
    cell->text = mdn_trimmed((mdn_span){first, at});
    if (quoted && cell->text.end == close + 1)
        *cell = (mdn_cell){{first + 1, close}, .is_quoted = true, .has_escapes = has_escapes};
    else if (quoted)
        cell->is_broken = memchr(first, '\n', (size_t)(close - first)) ||
                          memchr(first, '\r', (size_t)(close - first));
    return true;
}

size_t mdn_unescape(const mdn_cell *cell, char *text)
{
    size_t length = 0;
    for (const char *at = cell->text.first; at < cell->text.end; at++) {
        text[length++] = *at;
        at += cell->has_escapes && *at == '"';
    }
    return length;
}

mdn_outline mdn_outline_of(const mdn_record *record, mdn_dialect dialect)
{
    mdn_outline outline = {.lead = {record->text.end, record->text.end}};
    mdn_cursor cursor = mdn_cursor_of(record, dialect);
    for (mdn_cell cell; mdn_next_cell(&cursor, &cell);) {
        mdn_span text = mdn_trimmed(cell.text);
        outline.n_cells++;
        if (mdn_length(text) == 0)
            continue;
        outline.extent = outline.n_cells;
        if (outline.n_filled++ == 0)
            outline.lead = text;
    }
    return outline;
}
