/* Per-pixel operations. Each is one GLSL function, pixel(), that runs inside a compute shader or a
 * fragment shader as the engine demands. */
#pragma once

#include "imaging/gpu.h"

typedef enum imaging_type {
    IMAGING_END,
    IMAGING_OPTION, /* Not a uniform but a macro, 0 or 1: llvmpipe runs both sides of a branch. */
    IMAGING_SAMPLER,
    IMAGING_INT, /* Also sets a bool. */
    IMAGING_IVEC2,
    IMAGING_IVEC3,
    IMAGING_FLOAT,
    IMAGING_VEC2,
    IMAGING_VEC3,
    IMAGING_VEC4,
} imaging_type;

/* The value of one uniform. Make it with the macros below. */
typedef struct imaging_uniform {
    const char *name;
    imaging_type type;
    GLuint texture;
    int integers[3];
    float reals[3];
    const float *vectors;
} imaging_uniform;

/* clang-format off */
#define U_OPTION(key, value) {key, IMAGING_OPTION, .integers = {(value) != 0}}
#define U_PLANE(key, plane) {key, IMAGING_SAMPLER, .texture = (plane).name, \
    .integers = {(plane).layers}}
#define U_INT(key, value) {key, IMAGING_INT, .integers = {(int)(value)}}
#define U_IVEC2(key, x, y) {key, IMAGING_IVEC2, .integers = {x, y}}
#define U_SIZE(key, size) U_IVEC2(key, (size).width, (size).height)
#define U_FLOAT(key, value) {key, IMAGING_FLOAT, .reals = {(float)(value)}}
#define U_VEC2(key, x, y) {key, IMAGING_VEC2, .reals = {(float)(x), (float)(y)}}
#define U_VEC4(key, count, values) {key, IMAGING_VEC4, .integers = {count}, .vectors = (values)}
#define UNIFORMS(...) ((const imaging_uniform[]){__VA_ARGS__, {.type = IMAGING_END}})
/* clang-format on */

/* Runs `operation`, an embedded shader, over a new plane. Programs are shared, so `uniforms` must
 * list all that it reads. At most TF_TEXTURE_UNITS are planes, and options keep one order. */
imaging_plane imaging_map(imaging *gpu, const char *operation, texfft_format format,
                          imaging_size size, const imaging_uniform *uniforms);

enum { IMAGING_ALL_CHANNELS = -1 };

/* The same into one channel of an existing plane, whose other channels stay. A plane with layers
 * is filled one layer after another: see BLOCK in common.glsl. */
void imaging_merge(imaging *gpu, const char *operation, imaging_plane target, int channel,
                   const imaging_uniform *uniforms);

/* One RGBA32F texel: the sum of a plane, or its texel with the largest red. The plane is kept. */
imaging_plane imaging_sum(imaging *gpu, imaging_plane plane);
imaging_plane imaging_largest(imaging *gpu, imaging_plane plane);

/* One row: the sum of each column. The plane is kept. */
imaging_plane imaging_sum_columns(imaging *gpu, imaging_plane plane);

/* Reads one such texel and gives its plane back. Zeros after a failure. */
void imaging_read_texel(imaging *gpu, imaging_plane texel, double value[4]);
