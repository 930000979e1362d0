/* The engine's programs: put together from shaders/fragment, and given their uniforms. */
#pragma once

#include "fragment/schedule.h"
#include "gl/device.h"

/* The texture unit of each sampler. A radix-2 stage has its lookup texture in the first table's. */
typedef enum tf_unit {
    TF_UNIT_SOURCE,
    TF_UNIT_FIRST_TABLE,
    TF_UNIT_SECOND_TABLE,
    TF_UNIT_OPERAND,
    TF_UNITS,
    TF_UNIT_EPILOGUE = TF_UNIT_SECOND_TABLE, /* And the next. A store needs neither otherwise. */
} tf_unit;

static inline void tf_bind_texture(const tf_gl *gl, tf_unit unit, GLenum target, GLuint texture)
{
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    gl->BindTexture(target, texture);
}

typedef struct tf_program_source {
    tf_text vertex, fragment;
} tf_program_source;

/* Pure. Sizes are uniforms, so a source serves every length that has its radix. */
tf_program_source tf_stage_source(bool interpolated);
tf_program_source tf_pass_source(const tf_schedule *schedule, const tf_fragment_pass *pass);

/* Frees the source. Give the program back with tf_program_release(). */
texfft_status tf_source_acquire(tf_device *device, tf_program_source source, GLuint *program);

enum { TF_PASS_UNIFORMS = 36 };

/* Where a pass's program keeps each uniform; -1 for those that it lacks. */
typedef struct tf_uniforms {
    GLint of_pass[TF_PASS_UNIFORMS];
    GLint width_log2, height; /* Of the schedule's pages. */
    GLint page, first_digit;  /* These change with each draw, */
    GLint lod, constants;     /* and these with each execution. */
} tf_uniforms;

void tf_uniforms_find(const tf_gl *gl, tf_uniforms *uniforms, GLuint program);

/* Sets all but those of a draw or an execution. The program must be in use. */
void tf_uniforms_set(const tf_gl *gl, const tf_uniforms *uniforms, const tf_schedule *schedule,
                     const tf_fragment_pass *pass);
