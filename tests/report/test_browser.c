/* The page as headless Chromium lays it out. */

#include "pages.h"
#include "support/folder.h"

/* Added to a copy of the page: it replaces the body with what it found wrong, at two widths. */
static const char inspector[] =
    "<script>\n"
    "const faults = [], all = (query, root = document) => [...root.querySelectorAll(query)];\n"
    "const box = element => element.getBoundingClientRect();\n"
    "for (const width of [340, 1200]) {\n"
    "  document.body.style.width = width + 'px';\n"
    "  if (document.body.scrollWidth > width) faults.push('the page overflows at ' + width);\n"
    "  for (const figure of all('figure')) {\n"
    "    const fault = what => faults.push(`${figure.firstChild.textContent}: ${what} at "
    "${width}`);\n"
    "    const frame = box(figure), ticks = all('.plot:not(.slanted) .x text', figure).map(box)\n"
    "      .filter(tick => tick.width);\n"
    "    if (box(all('svg', figure)[0]).width < 120) fault('too narrow');\n"
    "    if (!all('path', figure).some(path => box(path).width > 20)) fault('no marks');\n"
    "    if (ticks.some((tick, i) => i && tick.left < ticks[i - 1].right)) fault('ticks "
    "overlap');\n"
    "    const texts = all('text', figure).map(box).filter(text => text.width);\n"
    "    if (texts.some(text => text.left < frame.left || text.right > frame.right))\n"
    "      fault('text sticks out');\n"
    "  }\n"
    "}\n"
    "document.body.textContent = `${all('figure').length} figures; faults: [${faults}]; `\n"
    "  + all('h1')[0].textContent;\n"
    "</script>\n";

static double far_at(size_t row)
{
    return 1e6 + line_at(row) + noise_at(row);
}

static char *awkward_page(void)
{
    static const char *const levels[] = {"<b>bold</b>", "a level with a rather long name", "Größe",
                                         "d"};
    mdn_dataset *data = table_of(400, line_at);
    add_levels(data, "a_column_name_that_goes_on_and_on_without_any_space_to_break_it_at", levels,
               4);
    add_column(data, "<i>far", MDN_NUMBER, far_at);
    return fitted_page(data, "target=y,<i>far ignore=x");
}

/* What Chromium prints of the document. It may look up no host. */
static void render(const char *page, char *document, size_t capacity)
{
    FILE *file = fopen("page.html", "w");
    check(file && fprintf(file, "%s%s", page, inspector) > 0 && fclose(file) == 0,
          "cannot write the page");
    FILE *output = popen("timeout 120 chromium --headless --no-sandbox --disable-gpu "
                         "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' "
                         "--no-proxy-server --user-data-dir=profile --window-size=1280,900 "
                         "--dump-dom \"file://$PWD/page.html\" 2>/dev/null",
                         "r");
    check(output, "cannot start a shell");
    document[fread(document, 1, capacity - 1, output)] = '\0';
    pclose(output);
}

TEST(the_page_lays_out_wide_and_narrow)
{
    static char document[65536];
    char *page = awkward_page(), expected[128];
    render(page, document, sizeof document);
    snprintf(expected, sizeof expected,
             "<body style=\"width: 1200px;\">%zu figures; faults: []; Model of y and &lt;i&gt;far",
             count_of(page, "<figure>"));
    mdn_report_free(page);
    const char *body = strstr(document, "<body");
    check(body, "Chromium printed no document");
    check(strstr(body, expected), "%s", body);
}

int main(void)
{
    if (system("command -v chromium >/dev/null") != 0) {
        puts("skipped: chromium is not installed");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_page_lays_out_wide_and_narrow)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
