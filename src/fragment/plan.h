/* A schedule together with the OpenGL objects that run it. */
#pragma once

#include "fragment/classic.h"
#include "fragment/shaders.h"
#include "gl/engine.h"

/* One page of a pass's target, or of a butterfly's one part of it. */
typedef struct tf_draw {
    GLuint framebuffer;
    int page, first_digit;
    int width, height;
} tf_draw;

/* What one pass needs. Its textures are the plan's, and other passes may share them. */
typedef struct tf_pass_objects {
    GLuint program;
    tf_uniforms uniforms;
    GLuint tables[TF_PASS_TABLES], sheet;
    tf_draw *draws;
    int draw_count;
} tf_pass_objects;

typedef struct tf_fragment_plan {
    tf_device *device;
    tf_schedule schedule;
    tf_pass_objects *objects; /* For each pass. */
    tf_classic classic;       /* It has no objects under a mixed-radix schedule. */
    GLuint work[2];
    GLuint output_framebuffer; /* Holds the caller's texture only while drawing to it. */
    GLuint *textures;          /* All that the plan owns, apart from `classic`. */
    int texture_count;
    size_t bytes; /* Of all its textures. */
} tf_fragment_plan;

tf_fragment_limits tf_fragment_limits_of(const tf_device *device);

/* A null `choice` means the radix-2 schedule, with every stage interpolated until the caller sets
 * classic.switch_stage. On failure *plan is null. */
texfft_status tf_fragment_plan_create(tf_fragment_plan **plan, tf_device *device,
                                      const tf_problem *problem, const tf_fragment_choice *choice);

/* Accepts null. */
void tf_fragment_plan_destroy(tf_fragment_plan *plan);

/* Queues passes `first` to `end` - 1. With no output operand, a last radix-2 stage stays in its
 * working texture. */
void tf_fragment_plan_run(const tf_fragment_plan *plan, tf_operands operands, int first, int end);
