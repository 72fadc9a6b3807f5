/*
 * mpirun -n RANKS data_parallel FILE TARGET STEPS MODEL
 *
 * Data-parallel training. Every rank reads FILE, whose targets must all be present, and starts
 * from the same weights. Each takes its share of a batch, the ranks sum their gradients, and all
 * take the same step: so any number of ranks follows the path of one.
 */
#include <mpi.h>

#include "example.h"

enum { BATCH_SIZE = 256 };

/* Sets `gradient` to that of the whole of a random batch, and returns the batch's loss. */
static double shared_gradient(mdn_trainer *trainer, size_t n_rows, float *gradient, size_t n_params)
{
    int rank, n_ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &n_ranks);

    size_t batch[BATCH_SIZE];
    for (size_t i = 0; i < BATCH_SIZE; i++)
        batch[i] = (size_t)uniform(0, n_rows); /* The same on every rank. */
    size_t first = (size_t)rank * BATCH_SIZE / n_ranks;
    size_t count = ((size_t)rank + 1) * BATCH_SIZE / n_ranks - first;

    double loss, share = (double)count / BATCH_SIZE;
    check(mdn_trainer_gradient(trainer, batch + first, count, &loss, gradient, n_params));
    loss *= share;
    for (size_t i = 0; i < n_params; i++)
        gradient[i] *= share;
    MPI_Allreduce(MPI_IN_PLACE, &loss, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, gradient, (int)n_params, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    return loss;
}

static void train(mdn_model *model, const mdn_dataset *data, long n_steps, int rank)
{
    mdn_optimizer *optimizer;
    mdn_trainer *trainer;
    check(mdn_optimizer_new(model, NULL, &optimizer));
    check(mdn_trainer_new(optimizer, data, NULL, &trainer));
    size_t n_params = mdn_model_n_params(model);
    float *gradient = malloc(n_params * sizeof *gradient);
    if (!gradient)
        abort();

    srand48(1);
    for (long step = 1; step <= n_steps; step++) {
        double loss = shared_gradient(trainer, mdn_dataset_n_rows(data), gradient, n_params);
        check(mdn_optimizer_step(optimizer, gradient, n_params));
        if (rank == 0)
            printf("step %ld loss %.6f\n", step, loss);
    }
    free(gradient);
    mdn_trainer_free(trainer);
    mdn_optimizer_free(optimizer);
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("Usage: mpirun -n RANKS data_parallel FILE TARGET STEPS MODEL\n", stderr);
        return 2;
    }
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    mdn_options *options;
    mdn_dataset *data;
    mdn_model *model;
    check(mdn_options_new(&options));
    check(mdn_options_set(options, "target", argv[2]));
    check(mdn_options_set(options, "preset", "classic"));
    check(mdn_options_set(options, "threads", "1"));
    check(mdn_dataset_read_csv(argv[1], options, &data));
    check(mdn_model_new(data, options, &model));

    train(model, data, strtol(argv[3], NULL, 10), rank);
    if (rank == 0)
        check(mdn_model_save(model, argv[4]));

    mdn_model_free(model);
    mdn_dataset_free(data);
    mdn_options_free(options);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
