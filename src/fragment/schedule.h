/* A transform as a list of passes. Making one is pure: it needs sizes and limits, and no OpenGL. */
#pragma once

#include "base/text.h"
#include "fragment/radices.h"
#include "fragment/sheet.h"
#include "fragment/tables.h"

/* Most kinds have the shader file of their name. */
typedef enum tf_pass_kind {
    TF_PASS_LOAD,
    TF_PASS_STAGE, /* Radix 2: see classic.h. */
    TF_PASS_BUTTERFLY,
    TF_PASS_CHIRP,
    TF_PASS_SPLIT,
    TF_PASS_MERGE,
    TF_PASS_MULTIPLY,
    TF_PASS_COSINE, /* From one axis of a cosine or sine transform to the next: see taps.glsl. */
    TF_PASS_STORE,
} tf_pass_kind;

/* One of the caller's arrays, as the shaders see it. */
typedef struct tf_operand {
    tf_array array;
    bool staged;             /* It is a buffer, and `sheet` stands in for it. */
    int size[TF_DIMENSIONS]; /* The batch, then the extents. */
    int origin[3];           /* x, y and layer. */
    int centre[TF_AXES];     /* Where index 0 is stored. */
    tf_sheet sheet;
} tf_operand;

/* How real values travel as complex ones: see packing.glsl. */
typedef struct tf_fragment_packing {
    int axis[TF_DIMENSIONS];
    int factor, arrays;
    int real_length;
} tf_fragment_packing;

/* One radix-2 stage. */
typedef struct tf_stage {
    int index;        /* Along its axis. */
    int spacing_log2; /* Of the texels between neighbours on that axis. */
    bool inverse;
    float scale;
} tf_stage;

/* One trip over the data. Pass p writes working texture p % 2 and reads the other. The fields are
 * the uniforms of its shader, which explains them. */
typedef struct tf_fragment_pass {
    tf_pass_kind kind;
    tf_pass_kind input; /* `kind`, unless this butterfly took over the pass before it. */
    int axis;
    tf_fragment_shape source, target;
    tf_fragment_shape grid; /* A value for each fragment, in a pass that needs their coordinates. */
    int planes, count;      /* It writes this many planes, each of this many values. */
    int plane_length, plane_gap;
    float gain[2];

    tf_operand operand; /* Load, multiply and store. */
    tf_fragment_packing packing;
    int doubled_below, lone_line;
    float kernel_gain[2];
    int result_axis[TF_DIMENSIONS], input_axis[TF_DIMENSIONS];
    tf_epilogue epilogue;

    tf_stage stage;

    tf_butterfly butterfly;
    int done, stride, per_frequency, line_span, inner;
    int input_step[TF_DIMENSIONS];

    tf_fragment_table tables[TF_PASS_TABLES];
} tf_fragment_pass;

typedef struct tf_schedule {
    bool classic;
    int channels;   /* Of the working textures: 2 for one array, 4 for two at a time. */
    tf_pages pages; /* Their shape, */
    int layers[2];  /* and how many pages each has. */
    int count;
    tf_fragment_pass *passes;
} tf_schedule;

/* The mixed-radix schedule, for any problem. */
texfft_status tf_schedule_fast(tf_schedule *schedule, const tf_problem *problem,
                               tf_fragment_limits limits, tf_fragment_choice choice);

/* Whether the data fits the single texture that the radix-2 schedule works in. */
bool tf_classic_fits(const tf_problem *problem, tf_fragment_limits limits);

/* The radix-2 schedule, for powers of two that fit. Where a caller's texture is laid out like the
 * working ones, the first stage reads it or the last one writes it, and there is no load or store.
 */
texfft_status tf_schedule_classic(tf_schedule *schedule, const tf_problem *problem,
                                  tf_fragment_limits limits);

/* Accepts a schedule that is zeroed or that failed. */
void tf_schedule_free(tf_schedule *schedule);

/* Chooses `pages` and `layers` for mixed-radix passes. False when the limits are too small. */
bool tf_schedule_paginate(tf_schedule *schedule, int width_log2, tf_fragment_limits limits);

/* Appends a line for each pass. */
void tf_schedule_describe(const tf_schedule *schedule, const int switch_stage[TF_AXES],
                          tf_text *text);

/* The kinds that work out each value alone from its coordinates, and so can be fused. */
static inline bool tf_is_pointwise(tf_pass_kind kind)
{
    return kind == TF_PASS_LOAD || kind == TF_PASS_SPLIT || kind == TF_PASS_MERGE ||
           kind == TF_PASS_MULTIPLY || kind == TF_PASS_COSINE;
}

/* The pass's table of that kind, or null. */
static inline const tf_fragment_table *tf_pass_table(const tf_fragment_pass *pass,
                                                     tf_table_kind kind)
{
    for (int slot = 0; slot < TF_PASS_TABLES; slot++)
        if (pass->tables[slot].kind == kind)
            return &pass->tables[slot];
    return NULL;
}

static inline bool tf_is_chirped(const tf_fragment_pass *pass)
{
    return tf_pass_table(pass, TF_TABLE_CHIRP) || tf_pass_table(pass, TF_TABLE_CHIRP_SPECTRUM);
}

static inline bool tf_reads_operand(const tf_fragment_pass *pass)
{
    return pass->input == TF_PASS_LOAD || pass->input == TF_PASS_MULTIPLY;
}

/* The pages that each plane of a pass fills. */
static inline int tf_pass_pages(const tf_schedule *schedule, const tf_fragment_pass *pass)
{
    return tf_page_count(schedule->pages, (size_t)pass->count);
}
