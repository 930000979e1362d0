/* Extents, strides and texture formats: their defaults, and what makes them impossible. */
#include "api/layout.h"

#include "base/error.h"
#include "gl/format.h"
#include "math/integer.h"
#include "math/overlap.h"

#include <stdio.h>

#define IS_SET(field) (!tf_is_zero(&(field), sizeof(field)))

/* The last mipmap level of the largest texture that OpenGL can describe. */
enum { LAST_LEVEL = 30 };

/* One operand's layout, with what the rest of the descriptor says about it. */
typedef struct operand {
    const texfft_layout *layout;
    const char *name;
    tf_role role;
    int rank;
    bool halved; /* It is the spectrum of real data. */
    bool padded; /* Its rows are real, and as long as the spectrum's. */
} operand;

const char *tf_role_name(tf_role role)
{
    static const char *const names[TF_ROLES] = {"input", "kernel", "output"};
    return names[role];
}

const texfft_layout *tf_role_layout(const texfft_plan_desc *desc, tf_role role)
{
    return role == TF_INPUT ? &desc->input : role == TF_KERNEL ? &desc->kernel : &desc->output;
}

bool tf_is_zero(const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (((const unsigned char *)data)[i])
            return false;
    return true;
}

static const char *first_texture_field(const texfft_layout *layout)
{
    return IS_SET(layout->format)   ? "format"
           : IS_SET(layout->origin) ? "origin"
           : IS_SET(layout->level)  ? "level"
           : IS_SET(layout->layer)  ? "layer"
                                    : NULL;
}

static const char *first_memory_field(const texfft_layout *layout)
{
    return IS_SET(layout->offset)     ? "offset"
           : IS_SET(layout->stride)   ? "stride"
           : IS_SET(layout->distance) ? "distance"
                                      : NULL;
}

const char *tf_layout_first_field(const texfft_layout *layout)
{
    return IS_SET(layout->storage)       ? "storage"
           : first_texture_field(layout) ? first_texture_field(layout)
           : first_memory_field(layout)  ? first_memory_field(layout)
           : IS_SET(layout->extent)      ? "extent"
           : IS_SET(layout->window)      ? "window"
           : IS_SET(layout->centred)     ? "centred"
           : IS_SET(layout->reserved)    ? "reserved"
                                         : NULL;
}

static texfft_status check_fields(const operand *op)
{
    const texfft_layout *layout = op->layout;
    if (IS_SET(layout->reserved))
        return TF_INVALID("%s.reserved must be zero", op->name);
    if ((unsigned)layout->storage > TEXFFT_TEXTURE_3D)
        return TF_INVALID("%s.storage is %d, which is no texfft_storage", op->name,
                          (int)layout->storage);
    if (layout->storage >= TEXFFT_TEXTURE && first_memory_field(layout))
        return TF_INVALID("%s.%s is set, but does not apply to a texture", op->name,
                          first_memory_field(layout));
    if (layout->storage < TEXFFT_TEXTURE && first_texture_field(layout))
        return TF_INVALID("%s.%s is set, but %s.storage is not a texture", op->name,
                          first_texture_field(layout), op->name);
    for (int i = op->rank; i < TEXFFT_MAX_RANK; i++)
        if (layout->stride[i] || layout->extent[i])
            return TF_INVALID("%s.%s[%d] is set, but rank is %d", op->name,
                              layout->stride[i] ? "stride" : "extent", i, op->rank);
    return TEXFFT_OK;
}

static texfft_status resolve_extents(const operand *op, const tf_problem *problem, tf_array *array)
{
    for (int axis = 0; axis < TF_AXES; axis++) {
        const int i = axis - (TF_AXES - op->rank);
        const bool halved = op->halved && axis == TF_LAST_AXIS;
        const size_t whole = halved ? problem->size[axis] / 2 + 1 : problem->size[axis];
        const size_t extent = i >= 0 && op->layout->extent[i] ? op->layout->extent[i] : whole;
        if (extent > whole)
            return TF_INVALID("%s.extent[%d] is %zu, but the axis has only %zu values", op->name, i,
                              extent, whole);
        const char *exempt = op->role == TF_KERNEL ? "a kernel"
                             : halved              ? "the halved axis of a spectrum"
                             : problem->skip[axis] ? "a skipped axis"
                                                   : NULL;
        if (extent < whole && exempt)
            return TF_INVALID("%s.extent[%d] is %zu, but %s is always stored whole", op->name, i,
                              extent, exempt);
        /* A caller in another language may put any byte in a bool. */
        const bool centred = IS_SET(op->layout->centred);
        if (extent < whole && centred)
            return TF_INVALID("%s.extent[%d] is %zu, but a centred operand is always stored whole",
                              op->name, i, extent);
        array->extent[axis] = extent;
        array->centred[axis] = centred && !halved && !problem->skip[axis] && whole > 1;
    }
    return TEXFFT_OK;
}

static texfft_status resolve_window(const operand *op, tf_array *array)
{
    array->window = op->layout->window;
    if ((unsigned)array->window > TEXFFT_WINDOW_BLACKMAN)
        return TF_INVALID("%s.window is %d, which is no texfft_window", op->name,
                          (int)array->window);
    if (array->window != TEXFFT_WINDOW_NONE && (op->role != TF_INPUT || op->halved))
        return TF_INVALID("%s.window is set, but %s", op->name,
                          op->role == TF_INPUT ? "half a spectrum cannot have one"
                                               : "only the input can have one");
    return TEXFFT_OK;
}

static texfft_status resolve_texture(const operand *op, const tf_problem *problem, tf_array *array)
{
    if (problem->double_precision)
        return TF_INVALID("%s.storage is a texture, which cannot hold precision TEXFFT_DOUBLE",
                          op->name);
    array->format = op->layout->format;
    if (array->format == TEXFFT_FORMAT_DEFAULT)
        array->format = array->real ? TEXFFT_R32F : TEXFFT_RG32F;
    const tf_format *format = tf_format_find(array->format);
    if (!format)
        return TF_INVALID("%s.format is %d, which is no texfft_format", op->name,
                          (int)array->format);
    if (!array->real && format->channels < 2)
        return TF_INVALID("%s.format is %s, but complex values need two channels", op->name,
                          format->gl_name);
    array->per_texel = (size_t)format->channels / (array->real ? 1 : 2);
    for (int i = 0; i < 2; i++) {
        array->origin[i] = op->layout->origin[i];
        if (array->origin[i] > INT32_MAX)
            return TF_INVALID("%s.origin[%d] is %zu, which no texture reaches", op->name, i,
                              array->origin[i]);
    }
    array->level = op->layout->level;
    array->layer = op->layout->layer;
    if (array->level < 0 || array->level > LAST_LEVEL)
        return TF_INVALID("%s.level is %d, but must be 0 to %d", op->name, array->level,
                          LAST_LEVEL);
    if (array->layer < 0)
        return TF_INVALID("%s.layer is %d, but cannot be negative", op->name, array->layer);
    if (array->layer > 0 && !tf_has_layers(array))
        return TF_INVALID("%s.layer is set, but %s.storage is a 2D texture", op->name, op->name);
    return TEXFFT_OK;
}

/* Steps count the three axes, then the batch. */
static void name_step(const operand *op, int step, char name[32])
{
    if (step == TF_AXES)
        snprintf(name, 32, "%s.distance", op->name);
    else
        snprintf(name, 32, "%s.stride[%d]", op->name, step - (TF_AXES - op->rank));
}

static texfft_status check_steps(const operand *op, const tf_problem *problem,
                                 const tf_array *array)
{
    tf_dimension steps[TF_AXES + 1] = {[TF_AXES] = {array->batch, array->distance}};
    for (int axis = 0; axis < TF_AXES; axis++)
        steps[axis] = (tf_dimension){array->extent[axis], array->stride[axis]};

    char name[32];
    if (tf_array_bytes(array, problem->double_precision) > PTRDIFF_MAX) {
        /* Blame the longest reach among the values that the caller gave. */
        size_t longest = array->offset;
        snprintf(name, sizeof name, "%s.offset", op->name);
        for (int step = TF_AXES - op->rank; step <= TF_AXES; step++) {
            const size_t given = step == TF_AXES ? op->layout->distance
                                                 : op->layout->stride[step - (TF_AXES - op->rank)];
            if (given > longest) {
                longest = given;
                name_step(op, step, name);
            }
        }
        return TF_INVALID("%s is %zu, so the size of the %s overflows", name, longest, op->name);
    }
    int culprit = 0;
    const tf_overlap overlap =
        op->role == TF_OUTPUT ? tf_find_overlap(steps, TF_AXES + 1, &culprit) : TF_DISTINCT;
    if (overlap == TF_DISTINCT)
        return TEXFFT_OK;
    name_step(op, culprit, name);
    return TF_INVALID(
        overlap == TF_OVERLAPPING
            ? "%s is %zu, so the output's strides overlap: two values share a place"
            : "%s is %zu, which interleaves the strides too finely to rule out overlap",
        name, steps[culprit].stride);
}

static texfft_status resolve_memory(const operand *op, const tf_problem *problem, tf_array *array)
{
    size_t tight = 1;
    for (int axis = TF_LAST_AXIS; axis >= 0; axis--) {
        const int i = axis - (TF_AXES - op->rank);
        const size_t stored = op->padded && axis == TF_LAST_AXIS ? 2 * (problem->size[axis] / 2 + 1)
                                                                 : array->extent[axis];
        array->stride[axis] = i >= 0 && op->layout->stride[i] ? op->layout->stride[i] : tight;
        tight = tf_multiply(array->stride[axis], stored);
    }
    array->distance = op->layout->distance ? op->layout->distance : tight;
    array->offset = op->layout->offset;
    return check_steps(op, problem, array);
}

texfft_status tf_layout_resolve(const texfft_plan_desc *desc, const tf_problem *problem,
                                tf_role role, tf_array *array)
{
    const texfft_kind kind = problem->kind;
    const bool spectrum = role == TF_KERNEL || kind == (role == TF_INPUT ? TEXFFT_COMPLEX_TO_REAL
                                                                         : TEXFFT_REAL_TO_COMPLEX);
    const bool real_signal = tf_is_real(kind) && !spectrum;
    const operand op = {
        .layout = tf_role_layout(desc, role),
        .name = tf_role_name(role),
        .role = role,
        .rank = desc->rank,
        .halved = tf_is_real(kind) && spectrum,
        .padded = real_signal && problem->in_place && !tf_is_convolution(kind) &&
                  !(desc->flags & TEXFFT_PLAN_TIGHT_REAL),
    };
    const bool shared = role == TF_KERNEL && !(desc->flags & TEXFFT_PLAN_KERNEL_PER_BATCH);
    *array = (tf_array){
        .storage = op.layout->storage == TEXFFT_HOST ? TEXFFT_BUFFER : op.layout->storage,
        .real = real_signal || tf_is_real_to_real(kind) ||
                (role == TF_KERNEL && (desc->flags & TEXFFT_PLAN_MASK)),
        .batch = shared ? 1 : problem->batch,
    };
    TF_TRY(check_fields(&op));
    TF_TRY(resolve_extents(&op, problem, array));
    TF_TRY(resolve_window(&op, array));
    return tf_is_texture(array) ? resolve_texture(&op, problem, array)
                                : resolve_memory(&op, problem, array);
}
