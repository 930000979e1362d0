/* The radix-2 transform of GPU Gems 2, chapter 48: one draw for each butterfly stage.
 *
 * Stage s joins pairs of transforms of 2^s values into blocks of 2^(s+1). Every output is a + w b,
 * where a comes from the block's first half, b from the same place in its second half, and w is a
 * root of unity. The two methods differ only in how a fragment learns of a, b and w. */
#pragma once

#include "fragment/schedule.h"
#include "gl/device.h"

typedef enum tf_method { TF_LOOKUP, TF_INTERPOLATED, TF_METHODS } tf_method;

/* A method's program, and the places of its uniforms. */
typedef struct tf_stage_program {
    GLuint name;
    GLint stage, stages, along, spacing_log2, size, direction, turn_step, scale;
} tf_stage_program;

typedef struct tf_classic {
    tf_stage_program program[TF_METHODS];
    GLuint lookup[TF_AXES];    /* Zero for an axis with no stages. */
    int stages[TF_AXES];       /* The logarithm of each transformed length. */
    int switch_stage[TF_AXES]; /* The first stage that is interpolated. It may change at any time.
                                */
} tf_classic;

/* Four floats for each of the 2^stages outputs of each stage: the index of a, that of b, then w. */
void tf_classic_fill_lookup(float *table, int stages);

/* `classic` arrives zeroed. Destroy it even after a failure. */
texfft_status tf_classic_create(tf_classic *classic, tf_device *device, const tf_problem *problem);
void tf_classic_destroy(tf_classic *classic, tf_device *device);

static inline tf_method tf_classic_method(const tf_classic *classic, const tf_fragment_pass *pass)
{
    return pass->stage.index < classic->switch_stage[pass->axis] ? TF_LOOKUP : TF_INTERPOLATED;
}

/* Draws one stage from `source` into the bound framebuffer. */
void tf_classic_draw(const tf_gl *gl, const tf_classic *classic, const tf_fragment_pass *pass,
                     GLuint source);
