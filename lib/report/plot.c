/* The frame around the marks. */
#include "report/plot.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Characters of a tick's size across the narrowest plot, and in a slanted level. */
enum { NARROW_CHARACTERS = 40, LEVEL_CHARACTERS = 14 };

static const char *level_of(const mdn_axis *axis, size_t slot)
{
    return axis->levels->items[(size_t)axis->slots[slot]];
}

static bool levels_need_slant(const mdn_axis *axis)
{
    for (size_t i = 0; i < axis->n_slots; i++)
        if ((strlen(level_of(axis, i)) + 1) * axis->n_slots > NARROW_CHARACTERS)
            return true;
    return false;
}

static void write_x_ticks(mdn_text *page, const mdn_axis *axis, const mdn_tick *ticks,
                          size_t n_ticks)
{
    mdn_text_add(page, "<g class=\"x\">");
    for (size_t i = 0; i < n_ticks; i++) {
        double at = 100 * ticks[i].position;
        if (axis->kind == MDN_CATEGORY)
            mdn_text_add(page, "<svg x=\"%.1f%%\" y=\"100%%\"><text dy=\"16\">%s</text></svg>", at,
                         mdn_label_cut(level_of(axis, i), LEVEL_CHARACTERS).text);
        else
            mdn_text_add(page,
                         "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"100%%\"/>"
                         "<text x=\"%.1f%%\" y=\"100%%\" dy=\"16\">%s</text>",
                         at, at, at, ticks[i].text);
    }
    mdn_text_add(page, "</g>");
}

static void write_y_ticks(mdn_text *page, const mdn_tick *ticks, size_t n_ticks)
{
    mdn_text_add(page, "<g class=\"y\">");
    for (size_t i = 0; i < n_ticks; i++) {
        double at = 100 * (1 - ticks[i].position);
        mdn_text_add(page,
                     "<line y1=\"%.1f%%\" y2=\"%.1f%%\" x2=\"100%%\"/>"
                     "<text x=\"-6\" y=\"%.1f%%\" dy=\"4\">%s</text>",
                     at, at, at, ticks[i].text);
    }
    mdn_text_add(page, "</g>");
}

static void write_name(mdn_text *page, const char *side, const mdn_axis *axis)
{
    mdn_text_add(page, "<div class=\"%s\">%s%s</div>", side, mdn_label_of(axis->name).text,
                 axis->knee > 0 ? " (log scale)" : "");
}

/* The characters that the ticks of the y axis need on the left. */
static size_t left_margin(const mdn_tick *ticks, size_t n_ticks)
{
    size_t widest = 0;
    for (size_t i = 0; i < n_ticks; i++)
        widest = mdn_max(widest, strlen(ticks[i].text));
    return widest;
}

/* The characters by which a tick of the x axis may pass its right end. */
static double right_margin(const mdn_tick *ticks, size_t n_ticks)
{
    double most = 1;
    for (size_t i = 0; i < n_ticks; i++)
        most =
            fmax(most, strlen(ticks[i].text) / 2.0 - (1 - ticks[i].position) * NARROW_CHARACTERS);
    return most;
}

mdn_plot mdn_plot_begin(mdn_text *page, const char *title, const mdn_axis *x, const mdn_axis *y)
{
    mdn_tick x_ticks[MDN_MAX_TICKS], y_ticks[MDN_MAX_TICKS];
    size_t n_x = mdn_axis_ticks(x, NARROW_CHARACTERS, x_ticks), n_y = mdn_axis_ticks(y, 0, y_ticks);
    mdn_text_add(page,
                 "<figure><h4>%s</h4><div class=\"plot%s\" style=\"--left:%zuch;--right:%.0fch\">",
                 title, levels_need_slant(x) ? " slanted" : "", left_margin(y_ticks, n_y),
                 right_margin(x_ticks, n_x));
    write_name(page, "y-name", y);
    write_name(page, "x-name", x);
    mdn_text_add(page, "<svg role=\"img\" aria-label=\"%s\">", title);
    write_x_ticks(page, x, x_ticks, n_x);
    write_y_ticks(page, y_ticks, n_y);
    mdn_text_add(page, "\n<svg class=\"marks\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">",
                 MDN_PLOT_SIZE, MDN_PLOT_SIZE);
    return (mdn_plot){.page = page, .x = x, .y = y};
}

void mdn_plot_key(mdn_plot *plot, const char *style, const char *markup)
{
    mdn_text_add(&plot->legend, "<span><i class=\"%s\"></i>%s</span>", style, markup);
}

void mdn_plot_end(mdn_plot *plot)
{
    mdn_text_add(plot->page, "</svg><line class=\"base\" y1=\"100%%\" y2=\"100%%\" x2=\"100%%\"/>"
                             "</svg></div>\n<div class=\"legend\">");
    mdn_text_take(plot->page, &plot->legend);
    mdn_text_add(plot->page, "</div><figcaption>");
    mdn_text_take(plot->page, &plot->caption);
    mdn_text_add(plot->page, "</figcaption></figure>\n");
}
