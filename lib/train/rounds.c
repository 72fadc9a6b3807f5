/*
 * Trainers advance side by side in rounds. The callback runs between rounds on the caller's thread,
 * and a cancelled ensemble has every member equally far along.
 */
#include <math.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "train/trainer.h"

/* Rows times parameters in one trainer's round: some tens of milliseconds. */
static const double round_work = 1e9;

typedef struct rounds {
    mdn_trainer *trainers;
    size_t n_trainers;
    double progress; /* The share of its steps that each trainer is to reach. */
    size_t threads_each, team_size;
    atomic_size_t n_behind; /* Trainers that have yet to reach it. */
} rounds;

static double step_work(const mdn_trainer *trainer)
{
    const size_t n_rows = mdn_min(trainer->optimizer->recipe->batch_size, trainer->n_rows);
    /* An update costs about as much as a tile of rows. */
    return (double)(n_rows + 128) * (double)trainer->batch.network->n_trained;
}

static double share_done(const mdn_trainer *trainer)
{
    return fmin(1, (double)trainer->n_steps / (double)mdn_trainer_planned_steps(trainer));
}

static void train_alone(mdn_trainer *trainer, mdn_callback callback, void *user)
{
    mdn_team *team = mdn_team_start(trainer->batch.n_threads);
    while (!mdn_trainer_is_done(trainer)) {
        mdn_trainer_advance(trainer, (size_t)ceil(4 * round_work / step_work(trainer)), team);
        trainer->progress = mdn_trainer_is_done(trainer) ? 1 : share_done(trainer);
        if (callback && callback(trainer, user))
            break;
    }
    mdn_team_stop(team);
}

static size_t steps_behind(const rounds *r, const mdn_trainer *trainer)
{
    const size_t goal = (size_t)ceil(r->progress * (double)mdn_trainer_planned_steps(trainer));
    return mdn_trainer_is_done(trainer) ? 0 : goal - mdn_min(goal, trainer->n_steps);
}

/* Members differ in size. The last one at work stops early, to go on with the whole team. */
static void advance_member(void *context, size_t member, size_t thread)
{
    (void)thread;
    enum { STEPS_BETWEEN_LOOKS = 8 };
    rounds *r = context;
    mdn_trainer *trainer = &r->trainers[member];
    const bool can_hand_over = r->threads_each < 2 && r->team_size <= trainer->batch.n_threads;
    mdn_team *team = mdn_team_start(mdn_min(r->threads_each, trainer->batch.n_threads));
    while (steps_behind(r, trainer) > 0 && !(can_hand_over && r->n_behind == 1))
        mdn_trainer_advance(trainer, mdn_min(STEPS_BETWEEN_LOOKS, steps_behind(r, trainer)), team);
    mdn_team_stop(team);
    r->n_behind--;
}

static bool all_done(const rounds *r)
{
    for (size_t i = 0; i < r->n_trainers; i++)
        if (!mdn_trainer_is_done(&r->trainers[i]))
            return false;
    return true;
}

static void train_ensemble(rounds *r, size_t n_threads, mdn_callback callback, void *user)
{
    double work = 0;
    for (size_t i = 0; i < r->n_trainers; i++)
        work += step_work(&r->trainers[i]) * (double)mdn_trainer_planned_steps(&r->trainers[i]);
    const double stride = round_work * (double)mdn_min(r->n_trainers, 8) / work;

    r->threads_each = n_threads / mdn_max(1, r->n_trainers);
    r->team_size = mdn_min(n_threads, r->n_trainers);
    mdn_team *team = mdn_team_start(r->team_size);
    while (!all_done(r)) {
        r->progress = fmin(1, r->progress + stride);
        r->n_behind = r->n_trainers;
        mdn_team_run(team, r->n_trainers, advance_member, r);
        for (mdn_trainer *last = r->trainers; last < r->trainers + r->n_trainers; last++)
            while (steps_behind(r, last) > 0)
                mdn_trainer_advance(last, steps_behind(r, last), team);
        r->trainers[0].progress = all_done(r) ? 1 : r->progress;
        if (callback && callback(&r->trainers[0], user))
            break;
    }
    mdn_team_stop(team);
}

static mdn_status finish(mdn_trainer *trainers, size_t n_trainers)
{
    size_t n_diverged = 0, n_lost = 0;
    for (size_t i = 0; i < n_trainers; i++) {
        mdn_trainer_finish(&trainers[i]);
        n_diverged += trainers[i].diverged;
        n_lost += mdn_trainer_is_lost(&trainers[i]);
    }
    if (n_lost == n_trainers)
        return mdn_fail(MDN_ERR_DIVERGED, "training diverged in its first epoch; lower the option "
                                          "learning_rate, or look for huge values in the table");
    if (n_diverged == 0)
        return MDN_OK;
    return mdn_strings_printf(&trainers->optimizer->model->notices,
                              "training diverged in %zu of %zu networks, and went back to the best "
                              "weights before that; a lower learning_rate may help",
                              n_diverged, n_trainers);
}

mdn_status mdn_train_together(mdn_trainer *trainers, size_t n_trainers, size_t n_threads,
                              mdn_callback callback, void *user)
{
    for (size_t i = 0; i < n_trainers; i++)
        MDN_TRY(mdn_trainer_reserve(&trainers[i], trainers[i].optimizer->recipe->epochs));
    if (n_trainers == 1)
        train_alone(trainers, callback, user);
    else
        train_ensemble(&(rounds){.trainers = trainers, .n_trainers = n_trainers}, n_threads,
                       callback, user);
    return finish(trainers, n_trainers);
}
