/* Answers from the model that train.py made, with no PyTorch at hand. usage: deploy MODEL X */
#include "../example.h"

enum { MAX_MODES = 3 };

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: deploy MODEL X\n", stderr);
        return 2;
    }
    double x = strtod(argv[2], NULL), modes[MAX_MODES], densities[MAX_MODES];
    size_t count;
    mdn_model *model;
    mdn_distribution *answer;
    check(mdn_model_load(argv[1], &model));
    check(mdn_distribution_new(model, 1, &answer));
    check(mdn_predict(model, &x, 1, 1, answer));
    check(mdn_distribution_modes(answer, MAX_MODES, modes, densities, &count, MAX_MODES));
    for (size_t i = 0; i < count && i < MAX_MODES; i++)
        printf("mode %.2f, density %.3f\n", modes[i], densities[i]);
    mdn_distribution_free(answer);
    mdn_model_free(model);
    return 0;
}
