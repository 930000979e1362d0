/* First the outlines with their default shapes, then the winner's shapes, a pass at a time. */
#include "compute/tuner.h"

#include "compute/runner.h"
#include "gl/trial.h"

#include <math.h>

/* Candidates in one heat. They are all alive at once, since a GPU that waits for the compiler
 * lowers its clocks: a heat is compiled, warmed up, and then timed without a pause. */
enum { FIELD = 8, ROUNDS = 3 };

static const double warm_up_seconds = 0.2, seconds_each = 0.005;
/* A challenger must win by more than the noise. */
static const double margin = 0.99;

typedef struct entrant {
    tf_choice choice;
    tf_runner *runner;
    tf_operands operands;
} entrant;

static void run(void *user)
{
    const entrant *e = user;
    tf_runner_run(e->runner, e->operands);
}

/* Each entrant's best of several rounds counts, so that a slow spell does not decide the heat. */
static const entrant *race(const tf_gl *gl, entrant *field, int count)
{
    double best[FIELD] = {0};
    tf_trial_time(gl, run, &field[0], warm_up_seconds);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++) {
            const double seconds =
                field[i].runner ? tf_trial_time(gl, run, &field[i], seconds_each) : INFINITY;
            best[i] = round == 0 ? seconds : fmin(best[i], seconds);
        }
    int winner = 0;
    for (int i = 1; i < count; i++)
        if (best[i] < margin * best[winner])
            winner = i;
    return &field[winner];
}

/* Varies the outline of *best, or with `pass` from 0 the shape of that pass. */
static texfft_status hold_heat(tf_device *device, tf_planner *planner, tf_operands operands,
                               int pass, tf_choice *best)
{
    const int count = pass < 0 && planner->outlines < FIELD ? planner->outlines : FIELD;
    entrant field[FIELD] = {0};
    texfft_status status = TEXFFT_OK;
    for (int rank = 0; rank < count && status == TEXFFT_OK; rank++) {
        entrant *e = &field[rank];
        *e = (entrant){.choice = *best, .operands = operands};
        *(pass < 0 ? &e->choice.outline : &e->choice.shape[pass]) = (uint8_t)rank;
        status = tf_runner_create(device, tf_planner_route(planner, &e->choice), &e->runner);
        if (status == TEXFFT_OK)
            run(e); /* Drivers finish compiling on first use. */
        else if (rank > 0 && status != TEXFFT_ERROR_CONTEXT_LOST)
            status = TEXFFT_OK; /* Only the first has to be possible. */
    }
    if (status == TEXFFT_OK)
        *best = race(&device->gl, field, count)->choice;
    for (int rank = 0; rank < count; rank++)
        tf_runner_destroy(field[rank].runner);
    return status;
}

texfft_status tf_tune(tf_device *device, tf_planner *planner, tf_choice *best)
{
    tf_operands operands;
    *best = (tf_choice){0};
    texfft_status status = tf_trial_create(device, planner->problem, &operands);
    for (int pass = -1; status == TEXFFT_OK && pass < tf_planner_route(planner, best)->passes;
         pass++)
        if (pass < 0 || planner->route.pass[pass].relay.role != TF_RELAY_SECOND)
            status = hold_heat(device, planner, operands, pass, best);
    tf_trial_destroy(&device->gl, planner->problem, &operands);
    return status;
}
