/* The default choice has a record too, which spares a warm start the search. */
#include "compute/record.h"

#include "compute/runner.h"
#include "gl/trial.h"

#include <string.h>

/* Serials and ranks mean something else to a changed planner or cost model, which needs new names.
 */
static const char *const kinds[] = {"compute default 2", "compute tuned 2"};

typedef struct record {
    uint32_t serial;
    uint8_t shape[TF_MOST_PASSES];
} record;

void tf_record_store(const tf_device *device, const tf_planner *planner, tf_choice choice,
                     bool tuned)
{
    record made;
    memset(&made, 0, sizeof made); /* Its padding goes to the disk too. */
    made.serial = planner->outline[choice.outline % planner->outlines].serial;
    memcpy(made.shape, choice.shape, sizeof made.shape);
    tf_choice_store(device, kinds[tuned], planner->problem, &made, sizeof made);
}

texfft_status tf_record_load(const tf_device *device, const tf_problem *problem, bool tuned,
                             tf_planner **planner, tf_choice *choice)
{
    const tf_target target = tf_device_target(device);
    record found;
    *planner = NULL;
    *choice = (tf_choice){0};
    if (!tf_choice_load(device, kinds[tuned], problem, &found, sizeof found))
        return TEXFFT_OK;
    TF_TRY(tf_planner_recall(problem, &target, found.serial, planner));
    if (*planner)
        memcpy(choice->shape, found.shape, sizeof choice->shape);
    return TEXFFT_OK;
}
