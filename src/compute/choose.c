/* The default choice has a record too, which spares a warm start the search. */
#include "compute/choose.h"

#include "compute/plan/radices.h"
#include "compute/runner.h"
#include "gl/cache.h"
#include "gl/trial.h"
#include "gl/tuner.h"

#include <stdlib.h>
#include <string.h>

/* A change to the layout of tf_choice or tf_gpu needs new names. */
static const char *const record_names[] = {"compute default 4", "compute tuned 4"};
static const char gpu_record_name[] = "compute gpu 3";

enum { FIELD = 1 + TF_MOST_CHALLENGERS, SOFTWARE_RADIX = 8 };

typedef struct chooser {
    tf_device *device;
    const tf_problem *problem;
    const tf_target *target;
    tf_passes *passes;
    int count;
    tf_choice ranked[FIELD];
} chooser;

tf_target tf_device_target(const tf_device *device)
{
    tf_target target = {.limits = device->info.limits,
                        .alignment = device->storage_alignment,
                        .largest_radix = device->info.software ? SOFTWARE_RADIX : TF_LARGEST_RADIX,
                        .software = device->info.software,
                        .gpu = tf_default_gpu};
    size_t bytes = 0;
    void *stored =
        tf_cache_load(device->cache, (tf_bytes){gpu_record_name, sizeof gpu_record_name}, &bytes);
    if (stored && bytes == sizeof target.gpu)
        memcpy(&target.gpu, stored, bytes);
    free(stored);
    return target;
}

void tf_store_gpu(const tf_device *device, const tf_gpu *gpu)
{
    tf_cache_store(device->cache, (tf_bytes){gpu_record_name, sizeof gpu_record_name},
                   (tf_bytes){gpu, sizeof *gpu});
}

/* A default belongs to the properties that it was planned for. */
static tf_text record_name(const tf_target *target, bool tuned)
{
    tf_text name = {0};
    tf_text_printf(&name, "%s %d %zu %zu", record_names[tuned], target->largest_radix,
                   target->limits.group_threads, target->limits.shared_bytes);
    for (size_t i = 0; i < sizeof target->gpu && !tuned; i++)
        tf_text_printf(&name, "%02x", ((const unsigned char *)&target->gpu)[i]);
    return name;
}

void tf_store_choice(const tf_device *device, const tf_problem *problem, const tf_target *target,
                     const tf_choice *choice, bool tuned)
{
    tf_text name = record_name(target, tuned);
    if (!name.failed)
        tf_choice_store(device, name.data, problem, choice, sizeof *choice);
    tf_text_free(&name);
}

static bool recall(chooser *c, bool tuned)
{
    tf_text name = record_name(c->target, tuned);
    const bool found = !name.failed && tf_choice_load(c->device, name.data, c->problem, c->ranked,
                                                      sizeof *c->ranked);
    tf_text_free(&name);
    return found && tf_choice_passes(c->problem, c->target, c->ranked, c->passes);
}

/* First the other outlines, and then other shapes for each of the holder's passes. */
static int propose(void *user, int heat, const void *holder, void *challengers)
{
    chooser *c = user;
    tf_choice *choices = challengers;
    if (heat == 0) {
        memcpy(choices, &c->ranked[1], (size_t)(c->count - 1) * sizeof *choices);
        return c->count - 1;
    }
    if (!tf_choice_passes(c->problem, c->target, holder, c->passes) || heat > c->passes->count)
        return -1;
    const tf_setting setting = tf_setting_of(c->problem, c->target, c->passes);
    tf_rated_shape shapes[FIELD];
    const int count = tf_rank_shapes(&c->passes->pass[heat - 1], &setting, shapes, FIELD);
    for (int i = 1; i < count; i++) {
        memcpy(&choices[i - 1], holder, sizeof *choices);
        choices[i - 1].shape[heat - 1] = shapes[i].shape;
    }
    return count > 0 ? count - 1 : 0;
}

static texfft_status make_passes(chooser *c, const tf_choice *choice)
{
    if (!tf_choice_passes(c->problem, c->target, choice, c->passes))
        return TF_UNSUPPORTED("the compute engine's plan does not fit the device");
    return TEXFFT_OK;
}

static texfft_status create(void *user, const void *choice, void **plan)
{
    chooser *c = user;
    tf_runner *runner = NULL;
    TF_TRY(make_passes(c, choice));
    const texfft_status status = tf_runner_create(c->device, c->target, c->passes, &runner, NULL);
    *plan = runner;
    return status;
}

static texfft_status choose(chooser *c, bool tune)
{
    if (recall(c, true) || (!tune && recall(c, false)))
        return TEXFFT_OK;
    TF_TRY(tf_rank_choices(c->problem, c->target, c->ranked, tune ? FIELD : 1, &c->count));
    const tf_contest contest = {sizeof(tf_choice), c,           propose, create, tf_runner_run,
                                tf_runner_destroy, tf_time_plan};
    if (tune)
        TF_TRY(tf_tune(c->device, c->problem, &contest, c->ranked));
    tf_store_choice(c->device, c->problem, c->target, c->ranked, tune);
    return make_passes(c, c->ranked);
}

texfft_status tf_choose_passes(tf_device *device, const tf_problem *problem,
                               const tf_target *target, bool tune, tf_passes *passes)
{
    chooser *c = malloc(sizeof *c);
    if (!c)
        return TF_OUT_OF_MEMORY();
    c->device = device;
    c->problem = problem;
    c->target = target;
    c->passes = passes;
    const texfft_status status = choose(c, tune);
    free(c);
    return status;
}
