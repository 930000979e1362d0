/* A GPU that waits for the compiler lowers its clocks. So a heat's plans are all made first, and
 * are then warmed up and timed in turn, several times round. */
#include "gl/tuner.h"

#include "gl/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIELD = 1 + TF_MOST_CHALLENGERS, ROUNDS = 3 };

static const double seconds_each = 0.006, software_seconds_each = 0.05;
/* A challenger must win by more than the noise. */
static const double margin = 0.985;

typedef struct entrant {
    const tf_contest *contest;
    tf_operands operands;
    void *plan;
    double best, worst_share; /* Its least time, and its largest over the holder's in one round. */
} entrant;

static void run(void *user)
{
    const entrant *e = user;
    e->contest->run(e->plan, e->operands);
}

double tf_time_plan(const tf_device *device, const tf_contest *contest, void *plan,
                    tf_operands operands, double budget)
{
    entrant e = {.contest = contest, .operands = operands, .plan = plan};
    return tf_trial_time(&device->gl, run, &e, budget);
}

static double time_entrant(const tf_device *device, const entrant *e, double budget)
{
    return e->plan ? e->contest->time(device, e->contest, e->plan, e->operands, budget) : INFINITY;
}

static void race(const tf_device *device, entrant *field, int count)
{
    const double seconds = device->info.software ? software_seconds_each : seconds_each;
    time_entrant(device, field, device->info.software ? 0 : TF_WAKING_SECONDS);
    for (int round = 0; round < ROUNDS; round++) {
        double holder = 0;
        for (entrant *e = field; e < field + count; e++) {
            const double time = time_entrant(device, e, seconds);
            holder = e == field ? time : holder;
            e->best = round == 0 ? time : fmin(e->best, time);
            e->worst_share = fmax(e->worst_share, time / holder);
        }
    }
}

/* Replaces the first of `count` choices with the fastest that beats it in every round. */
static texfft_status hold_heat(const tf_device *device, const tf_contest *contest,
                               tf_operands operands, char *choices, int count)
{
    entrant field[FIELD] = {0};
    texfft_status status = TEXFFT_OK;
    for (int i = 0; i < count && status == TEXFFT_OK; i++) {
        field[i] = (entrant){.contest = contest, .operands = operands};
        status = contest->create(contest->user, choices + (size_t)i * contest->choice_bytes,
                                 &field[i].plan);
        if (status == TEXFFT_OK)
            run(&field[i]); /* Drivers finish compiling on first use. */
        else if (i > 0 && status != TEXFFT_ERROR_CONTEXT_LOST)
            status = TEXFFT_OK;
    }
    if (status == TEXFFT_OK) {
        race(device, field, count);
        int winner = 0;
        for (int i = 1; i < count; i++)
            if (field[i].worst_share < margin && field[i].best < field[winner].best)
                winner = i;
        memmove(choices, choices + (size_t)winner * contest->choice_bytes, contest->choice_bytes);
    }
    for (int i = 0; i < count; i++)
        contest->destroy(field[i].plan);
    return status == TEXFFT_OK ? tf_device_check(device, "tuning") : status;
}

static texfft_status hold_contest(const tf_device *device, const tf_contest *contest,
                                  tf_operands operands, char *choices, void *choice)
{
    const size_t bytes = contest->choice_bytes;
    memcpy(choices, choice, bytes);
    for (int heat = 0, count;
         (count = contest->propose(contest->user, heat, choices, choices + bytes)) >= 0; heat++)
        if (count > 0)
            TF_TRY(hold_heat(device, contest, operands, choices, 1 + count));
    if (memcmp(choices, choice, bytes) == 0)
        return TEXFFT_OK;
    memcpy(choices + bytes, choices, bytes);
    memcpy(choices, choice, bytes);
    TF_TRY(hold_heat(device, contest, operands, choices, 2));
    memcpy(choice, choices, bytes);
    return TEXFFT_OK;
}

texfft_status tf_tune(tf_device *device, const tf_problem *problem, const tf_contest *contest,
                      void *choice)
{
    tf_operands operands;
    TF_TRY(tf_trial_create(device, problem, &operands));
    char *choices = calloc(FIELD, contest->choice_bytes);
    const texfft_status status = choices ? hold_contest(device, contest, operands, choices, choice)
                                         : (texfft_status)TF_OUT_OF_MEMORY();
    free(choices);
    tf_trial_destroy(&device->gl, problem, &operands);
    return status;
}
