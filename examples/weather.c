/*
 * weather FILE [TARGET]: the whole workflow. Reads a table, fits a model, scores it on held-out
 * rows, questions it, and writes model.safetensors and report.html in the current folder.
 */
#include <string.h>

#include "example.h"

enum { N_SHOWN = 5 };

/* The apparent temperature if the table has one, or else its last column. */
static const char *choose_target(const mdn_dataset *data)
{
    const char *name = NULL;
    for (size_t c = 0; c < mdn_dataset_n_columns(data); c++)
        if (strcasestr(name = mdn_dataset_column_name(data, c), "apparent"))
            break;
    return name;
}

static void describe(const mdn_dataset *data)
{
    const char *text;
    for (size_t i = 0; (text = mdn_dataset_notice(data, i)); i++)
        printf("Note: %s\n", text);
    printf("%zu rows\n%-24s %8s %12s %12s\n", mdn_dataset_n_rows(data), "", "missing", "mean",
           "std");
    for (size_t c = 0; c < mdn_dataset_n_columns(data); c++) {
        double missing, mean, std;
        check(mdn_dataset_statistic(data, c, "missing", &missing));
        check(mdn_dataset_statistic(data, c, "mean", &mean));
        check(mdn_dataset_statistic(data, c, "std", &std));
        printf("%-24s %8.0f %12.5g %12.5g\n", mdn_dataset_column_name(data, c), missing, mean, std);
    }
}

static mdn_model *fit(const mdn_dataset *data, const mdn_options *options)
{
    printf("\nFitting a model of %s...\n", mdn_options_get(options, "target"));
    fflush(stdout);
    mdn_model *model;
    check(mdn_fit(data, options, &model));
    const char *text;
    for (size_t i = 0; (text = mdn_model_notice(model, i)); i++)
        printf("Note: %s\n", text);
    double seconds;
    check(mdn_fit_statistic(model, "seconds", &seconds));
    printf("Done in %.1f s.\n", seconds);
    return model;
}

static void score(const mdn_model *model, const mdn_dataset *test)
{
    mdn_scores *scores;
    check(mdn_scores_new(model, NULL, &scores));
    check(mdn_scores_add(scores, test));
    puts("\nOn rows that training never saw:");
    const char *name;
    for (size_t i = 0; (name = mdn_score_name(i)); i++) {
        double value;
        check(mdn_scores_get(scores, name, NULL, &value));
        printf("%-24s %8.5g\n", name, value);
    }
    mdn_scores_free(scores);
}

static void question(const mdn_model *model, const mdn_dataset *test)
{
    size_t picks[N_SHOWN];
    for (size_t i = 0; i < N_SHOWN; i++)
        picks[i] = i * mdn_dataset_n_rows(test) / N_SHOWN;
    mdn_dataset *rows;
    mdn_distribution *answer;
    check(mdn_dataset_select(test, picks, N_SHOWN, &rows));
    check(mdn_distribution_new(model, N_SHOWN, &answer));
    check(mdn_predict_dataset(model, rows, answer));

    double truth[N_SHOWN], mean[N_SHOWN], lower[N_SHOWN], upper[N_SHOWN], draw[N_SHOWN];
    check(mdn_model_targets(model, rows, truth, N_SHOWN));
    check(mdn_distribution_mean(answer, mean, N_SHOWN));
    check(mdn_distribution_interval(answer, 0.9, lower, upper, N_SHOWN));
    check(mdn_distribution_sample(answer, 1, 0, 0, draw, N_SHOWN));
    printf("\n%10s %10s %21s %10s\n", "truth", "mean", "90% interval", "a draw");
    for (size_t i = 0; i < N_SHOWN; i++)
        printf("%10.2f %10.2f %10.2f %10.2f %10.2f\n", truth[i], mean[i], lower[i], upper[i],
               draw[i]);
    mdn_distribution_free(answer);
    mdn_dataset_free(rows);
}

static void write_report(const mdn_model *model, const mdn_dataset *data, const mdn_dataset *test)
{
    char *html;
    check(mdn_report(model, data, test, NULL, &html));
    FILE *page = fopen("report.html", "w");
    if (!page || fputs(html, page) == EOF || fclose(page) != 0) {
        perror("report.html");
        exit(EXIT_FAILURE);
    }
    mdn_report_free(html);
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3) {
        fputs("Usage: weather FILE [TARGET]\n", stderr);
        return 2;
    }
    mdn_dataset *data, *test;
    check(mdn_dataset_read_csv(argv[1], NULL, &data));
    describe(data);

    mdn_options *options;
    check(mdn_options_new(&options));
    check(mdn_options_set(options, "target", argc > 2 ? argv[2] : choose_target(data)));
    check(mdn_options_set(options, "test_fraction", "0.1"));
    mdn_model *model = fit(data, options);
    check(mdn_model_save(model, "model.safetensors"));

    check(mdn_fit_test_rows(model, data, &test));
    score(model, test);
    question(model, test);
    write_report(model, data, test);

    mdn_dataset_free(test);
    mdn_model_free(model);
    mdn_options_free(options);
    mdn_dataset_free(data);
    return EXIT_SUCCESS;
}
