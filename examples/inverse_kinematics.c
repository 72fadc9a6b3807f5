/*
 * A two-link arm reaches a point with its elbow bent either way. The modes of p(angles | point) are
 * those two poses; their mean is a straight arm that misses.
 */
#include "example.h"

enum { N_ROWS = 6000, N_POSES = 2 };
static const double UPPER_ARM = 1, FOREARM = 0.8;

/* The angles are the shoulder's and the elbow's, in radians. */
static void place_hand(const double angles[2], double hand[2])
{
    hand[0] = UPPER_ARM * cos(angles[0]) + FOREARM * cos(angles[0] + angles[1]);
    hand[1] = UPPER_ARM * sin(angles[0]) + FOREARM * sin(angles[0] + angles[1]);
}

static mdn_model *learn_from_random_poses(void)
{
    static double hands[N_ROWS][2], angles[N_ROWS][2];
    for (size_t i = 0; i < N_ROWS; i++) {
        angles[i][0] = uniform(-1, 2);
        angles[i][1] = uniform(-2.5, 2.5);
        place_hand(angles[i], hands[i]);
    }
    mdn_dataset *data;
    mdn_options *options;
    mdn_model *model;
    check(mdn_dataset_from_arrays(*hands, *angles, N_ROWS, 2, 2, &data));
    check(mdn_options_new(&options));
    check(mdn_options_set(options, "members", "1"));
    check(mdn_fit(data, options, &model));
    mdn_options_free(options);
    mdn_dataset_free(data);
    return model;
}

static void print_pose(const char *title, const double angles[2], const double goal[2])
{
    double hand[2];
    place_hand(angles, hand);
    printf("%-10s  shoulder %6.3f  elbow %6.3f  misses by %.3f\n", title, angles[0], angles[1],
           hypot(hand[0] - goal[0], hand[1] - goal[1]));
}

int main(void)
{
    srand48(1);
    mdn_model *model = learn_from_random_poses();
    const double goal[2] = {1.1, 0.6};
    mdn_distribution *answer;
    check(mdn_distribution_new(model, 1, &answer));
    check(mdn_predict(model, goal, 1, 2, answer));

    double poses[N_POSES][2], densities[N_POSES], mean[2];
    size_t count;
    check(mdn_distribution_modes(answer, N_POSES, *poses, densities, &count, (size_t)N_POSES * 2));
    check(mdn_distribution_mean(answer, mean, 2));
    printf("To reach (%g, %g):\n", goal[0], goal[1]);
    for (size_t i = 0; i < count && i < N_POSES; i++)
        print_pose(poses[i][1] < 0 ? "elbow up" : "elbow down", poses[i], goal);
    print_pose("the mean", mean, goal);

    mdn_distribution_free(answer);
    mdn_model_free(model);
    return EXIT_SUCCESS;
}
