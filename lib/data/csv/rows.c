/* From records to rows. */
#include "base/memory.h"
#include "base/number.h"
#include "data/csv/limits.h"
#include "data/csv/reader.h"

enum { TASK_SIZE = 1 << 15 }; /* Bytes of text. */

/* What the inner loop needs of a column, close together. */
typedef struct lane {
    double *values;
    char decimal; /* Or 0, if only whole numbers are certain. */
    bool is_bare; /* Whether a bare number there needs no further thought. */
} lane;

typedef struct job {
    mdn_reader *reader;
    mdn_record *records;
    size_t n_records, records_per_task;
    lane *lanes;
    bool *put_off;
} job;

static lane lane_of(const mdn_reader *reader, size_t column)
{
    const mdn_column_state *state = &reader->states[column];
    const mdn_column *into = &reader->piece->columns[column];
    char decimal = ".,"[state->style == MDN_NO_STYLE ? 2 : state->style];
    char separator = reader->layout.dialect.separator;
    return (lane){into->values + reader->piece->n_rows, decimal == separator ? '\0' : decimal,
                  into->kind == MDN_NUMBER && state->has_unit && !*state->unit && !into->problem};
}

static double or_missing(const mdn_reader *reader, double number)
{
    for (size_t i = 0; i < reader->options->missing.count; i++)
        if (number == reader->missing_numbers[i])
            return NAN;
    return number;
}

/* Reads a cell that is a number and nothing else, as most are. */
static bool take_bare_number(mdn_cursor *cursor, char decimal, double *number)
{
    if (cursor->at >= cursor->end)
        return false;
    const char *end = mdn_parse_number(cursor->at, cursor->end, decimal, number);
    if (end == cursor->at || (end < cursor->end && *end != cursor->dialect.separator) ||
        isnan(*number) || end - cursor->at > MDN_MAX_CELL_SIZE)
        return false;
    cursor->at = end + 1;
    return true;
}

static bool has_more_cells(mdn_cursor *cursor)
{
    for (mdn_cell cell; cursor->at < cursor->end && mdn_next_cell(cursor, &cell);)
        if (mdn_length(mdn_trimmed(cell.text)) > 0)
            return true;
    return false;
}

/* Parses a row if that needs no change to the reader. */
static bool try_row(const job *work, size_t row)
{
    const mdn_reader *reader = work->reader;
    mdn_cursor cursor = mdn_cursor_of(&work->records[row], reader->layout.dialect);
    bool has_value = false;
    if (*cursor.at == '#' && mdn_reader_is_comment(reader, &work->records[row]))
        return false;
    for (size_t c = 0; c < reader->layout.n_columns; c++) {
        const lane *into = &work->lanes[c];
        double number;
        if (into->is_bare && take_bare_number(&cursor, into->decimal, &number)) {
            into->values[row] = or_missing(reader, number);
            has_value = true;
            continue;
        }
        mdn_cell cell;
        if (!mdn_next_cell(&cursor, &cell) || !mdn_reader_try_cell(reader, c, &cell, &number))
            return false;
        bool is_number = reader->piece->columns[c].kind == MDN_NUMBER;
        into->values[row] = is_number ? or_missing(reader, number) : number;
        has_value |= !isnan(number);
    }
    return has_value && !has_more_cells(&cursor);
}

static void parse_task(void *context, size_t task, size_t thread)
{
    (void)thread;
    const job *work = context;
    if (task == 0) {
        mdn_feed_fetch(&work->reader->feed);
        return;
    }
    size_t end = mdn_min(task * work->records_per_task, work->n_records);
    for (size_t row = (task - 1) * work->records_per_task; row < end; row++)
        work->put_off[row] = !try_row(work, row);
}

bool mdn_reader_is_comment(const mdn_reader *reader, const mdn_record *record)
{
    if (*record->text.first != '#')
        return false;
    mdn_outline outline = mdn_outline_of(record, reader->layout.dialect);
    bool is_spaced = mdn_length(outline.lead) == 1 ? reader->layout.dialect.separator == ' '
                                                   : outline.lead.first[1] == ' ';
    if (outline.n_cells < reader->layout.n_columns &&
        reader->options->short_rows == MDN_SHORT_ROWS_PAD)
        return is_spaced;
    return is_spaced || outline.n_cells < reader->layout.n_columns;
}

static mdn_status check_width(const mdn_reader *reader, size_t line, const mdn_outline *outline)
{
    size_t n_columns = reader->layout.n_columns;
    if (outline->extent > n_columns)
        return mdn_fail(MDN_ERR_DATA,
                        "%s, line %zu has %zu cells, expected %zu. A cell that holds the separator "
                        "needs quotes; see also the options separator, skip_lines and row_names",
                        reader->name, line, outline->extent, n_columns);
    if (outline->n_cells < n_columns && reader->options->short_rows != MDN_SHORT_ROWS_PAD)
        return mdn_fail(
            MDN_ERR_DATA,
            "%s, line %zu has %zu cell%s, expected %zu. Set the option short_rows to pad "
            "to read the rest as missing; see also separator and skip_footer",
            reader->name, line, outline->n_cells, outline->n_cells == 1 ? "" : "s", n_columns);
    return MDN_OK;
}

/* A blank line is nothing, but a row of bare separators may have been meant as one of gaps. */
static mdn_status skip_empty_row(mdn_reader *reader, size_t line, const mdn_outline *outline)
{
    if (outline->n_cells < 2 || reader->n_empty_rows++ > 0)
        return MDN_OK;
    return mdn_strings_printf(&reader->piece->notices,
                              "%s: rows with every cell empty are left out, the first on line %zu",
                              reader->name, line);
}

/* Parses any record into the piece's next row, or leaves it out. */
static mdn_status learn_row(mdn_reader *reader, const mdn_record *record, bool *is_row)
{
    mdn_outline outline = mdn_outline_of(record, reader->layout.dialect);
    bool is_lone_gap = reader->layout.n_columns == 1 && *record->text.first == '"';
    *is_row = (outline.n_filled > 0 || is_lone_gap) && !mdn_reader_is_comment(reader, record);
    if (!*is_row)
        return outline.n_filled == 0 ? skip_empty_row(reader, record->line, &outline) : MDN_OK;

    mdn_cursor cursor = mdn_cursor_of(record, reader->layout.dialect);
    for (size_t c = 0; c < reader->layout.n_columns; c++) {
        mdn_column *column = &reader->piece->columns[c];
        mdn_cell cell;
        double number;
        mdn_next_cell(&cursor, &cell);
        MDN_TRY(mdn_reader_learn_cell(reader, record, c, &cell, &number));
        column->values[reader->piece->n_rows] =
            column->kind == MDN_NUMBER ? or_missing(reader, number) : number;
    }
    return check_width(reader, record->line, &outline);
}

/* Takes the rows that were put off, and closes the gaps left by records that were no rows. */
static mdn_status finish(const job *work)
{
    mdn_dataset *piece = work->reader->piece;
    for (size_t row = 0, n_kept = 0; row < work->n_records; row++) {
        bool is_row = true;
        if (work->put_off[row]) {
            MDN_TRY(learn_row(work->reader, &work->records[row], &is_row));
        } else if (n_kept < row) {
            for (size_t c = 0; c < piece->n_columns; c++)
                work->lanes[c].values[n_kept] = work->lanes[c].values[row];
        }
        if (!is_row)
            continue;
        if (n_kept < row)
            work->records[n_kept] = work->records[row];
        work->reader->last_line = work->records[n_kept++].line;
        piece->n_rows++;
    }
    return MDN_OK;
}

mdn_status mdn_reader_parse(mdn_reader *reader, size_t count, mdn_team **team)
{
    mdn_record *records = reader->feed.current.records + reader->next_record;
    size_t size = (size_t)(records[count - 1].text.end - records[0].text.first);
    size_t n_tasks = mdn_divide_up(size, TASK_SIZE);
    job work = {reader,
                records,
                count,
                mdn_divide_up(count, n_tasks),
                mdn_alloc(reader->layout.n_columns, sizeof *work.lanes),
                mdn_alloc(count, sizeof *work.put_off)};
    mdn_status status = MDN_ERR_MEMORY;
    if (work.lanes && work.put_off) {
        for (size_t c = 0; c < reader->layout.n_columns; c++)
            work.lanes[c] = lane_of(reader, c);
        if (!*team && n_tasks >= 4)
            *team =
                mdn_team_start(mdn_min(mdn_thread_count(reader->options->threads), n_tasks / 2));
        mdn_team_run(*team, 1 + n_tasks, parse_task, &work);
        status = finish(&work);
    }
    reader->next_record += count;
    free(work.lanes);
    free(work.put_off);
    return status;
}
