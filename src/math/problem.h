/* A transform as the engines see it: validated, with every default filled in. */
#pragma once

#include "texfft.h"

/* Every problem has three axes. A lower rank gets leading axes of length 1. */
enum { TF_AXES = TEXFFT_MAX_RANK, TF_LAST_AXIS = TF_AXES - 1 };

/* Where an engine counts the batch among the dimensions, it comes first, and axis a is a + 1. */
enum { TF_BATCH = 0 };

/* One operand, in a buffer or a texture. Host memory reaches an engine as a buffer. */
typedef struct tf_array {
    texfft_storage storage; /* Never TEXFFT_HOST. */
    bool real;
    texfft_window window;   /* Along each axis that is not skipped, by the stored index. */
    bool centred[TF_AXES];  /* Index i is stored at (i + extent / 2) % extent. */
    size_t extent[TF_AXES]; /* Values stored along each axis; never zero. */
    size_t batch;           /* The problem's batch, or 1 for a kernel that the batch shares. */

    /* Buffers: value [b][i][j][k] lies at offset + b * distance + i * stride[0] + ..., counted in
     * values. In an output no two values share a place. */
    size_t offset, stride[TF_AXES], distance;

    /* Textures: value [b][i][j][k] is array b % per_texel of the texel at x = origin[0] + k,
     * y = origin[1] + z * extent[1] + j, where z = b / per_texel * extent[0] + i. With layers, it
     * is at y = origin[1] + j of layer + z. */
    texfft_format format; /* Never the default. */
    size_t per_texel;     /* The format's channels, halved for complex data: 1 to 4. */
    size_t origin[2];
    int level, layer;
    /* It is the plan's own RGBA32F texture, which stands in for an output that the engine cannot
     * write. It has that output's per_texel, and its other channels may be overwritten. */
    bool stand_in;
} tf_array;

/* Work on each result as it is stored, which saves the picture code a pass of its own. It is for
 * real results at level 0 of a texture. `source` is GLSL that defines
 *
 *     float epilogue(float result, float a, float b, vec4 constants)
 *
 * where a and b are the values at the result's place in up to two more textures, laid out as the
 * output, and zero where there is none. Neither may be the output. */
enum { TF_EPILOGUE_OPERANDS = 2 };
typedef struct tf_epilogue {
    const char *source; /* Null for none. It outlives the plan. */
    int operands;
} tf_epilogue;

typedef struct tf_problem {
    texfft_kind kind;
    size_t size[TF_AXES];
    bool skip[TF_AXES]; /* Also set for the leading axes that a lower rank adds. */
    size_t batch;
    double scale; /* The factor on the unnormalised result. */
    /* A cosine or sine transform weighs its end terms, as under SciPy's "ortho". */
    bool orthogonal;
    bool double_precision;
    bool in_place; /* Input and output are one object, and may overlap in any way. */
    bool correlate;
    tf_array input, output;
    tf_array kernel; /* Convolutions only. It is real when it is a mask. */
    tf_epilogue epilogue;
} tf_problem;

static inline bool tf_is_texture(const tf_array *array)
{
    return array->storage >= TEXFFT_TEXTURE;
}

static inline bool tf_has_layers(const tf_array *array)
{
    return array->storage > TEXFFT_TEXTURE;
}

/* Whether it is a cosine or sine transform. */
static inline bool tf_is_real_to_real(texfft_kind kind)
{
    return kind >= TEXFFT_DCT1;
}

static inline bool tf_is_convolution(texfft_kind kind)
{
    return kind == TEXFFT_COMPLEX_CONVOLUTION || kind == TEXFFT_REAL_CONVOLUTION;
}

/* Whether the spectrum keeps only half of the last axis. */
static inline bool tf_is_real(texfft_kind kind)
{
    return kind == TEXFFT_REAL_TO_COMPLEX || kind == TEXFFT_COMPLEX_TO_REAL ||
           kind == TEXFFT_REAL_CONVOLUTION;
}

static inline size_t tf_value_bytes(bool real, bool double_precision)
{
    return (double_precision ? sizeof(double) : sizeof(float)) * (real ? 1 : 2);
}

/* The bytes from the start of a buffer to the end of its last value. SIZE_MAX on overflow. */
size_t tf_array_bytes(const tf_array *array, bool double_precision);

/* The rows that a texture array spans from origin[1], and the layers from `layer`, which is 1 in a
 * 2D texture. SIZE_MAX on overflow. */
size_t tf_array_rows(const tf_array *array);
size_t tf_array_layers(const tf_array *array);

/* The width, height and depth of the least texture that holds the array. SIZE_MAX on overflow. */
size_t tf_array_right(const tf_array *array);
size_t tf_array_bottom(const tf_array *array);
size_t tf_array_back(const tf_array *array);

/* Whether two arrays in one texture have a texel in common. */
bool tf_arrays_share_texels(const tf_array *a, const tf_array *b);
