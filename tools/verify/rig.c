/* Poisons the output, runs a plan, and compares the storage before and after.
 *
 * Storage that is only read has NaN between its values, so using one of those spoils the result.
 * The output's values start as NaN, so each must be written. The guards around and between them
 * are large, finite and vary with their place, since a driver may rewrite the bits of a NaN.
 * Normalised formats have 1 in place of NaN. */
#include "verify/rig.h"

#include "base/error.h"

#include "common/opengl.h"
#include <math.h>
#include <string.h>

static const char *const role_names[] = {"input", "kernel", "output"};

static bool has_object(const verify_rig *rig, verify_role role)
{
    return role == VERIFY_INPUT    ? !(rig->desc.flags & TEXFFT_PLAN_IN_PLACE) && !rig->atlas
           : role == VERIFY_KERNEL ? tf_is_convolution(rig->desc.kind)
                                   : true;
}

static const verify_object *object_of(const verify_rig *rig, verify_role role)
{
    return &rig->objects[role == VERIFY_INPUT && !has_object(rig, role) ? VERIFY_OUTPUT : role];
}

texfft_status verify_rig_create(verify_rig *rig, texfft_context *context,
                                const texfft_plan_desc *desc, bool atlas)
{
    *rig = (verify_rig){.desc = *desc, .atlas = atlas};
    if (atlas &&
        (desc->input.storage < TEXFFT_TEXTURE || desc->input.storage != desc->output.storage ||
         verify_format_of(desc->input.format, verify_shape(desc, VERIFY_INPUT).real) !=
             verify_format_of(desc->output.format, verify_shape(desc, VERIFY_OUTPUT).real)))
        return TF_INVALID("an atlas needs one kind and format of texture for input and output");
    const verify_texture_limits limits = verify_texture_limits_of(texfft_context_device(context));
    const bool shared = !has_object(rig, VERIFY_INPUT);
    TF_TRY(texfft_plan_create(context, &rig->plan, desc));
    for (verify_role role = VERIFY_INPUT; role <= VERIFY_OUTPUT; role++)
        if (has_object(rig, role))
            TF_TRY(verify_object_create(&rig->objects[role], desc, role,
                                        role == VERIFY_OUTPUT && shared ? VERIFY_INPUT : role,
                                        limits));
    return TEXFFT_OK;
}

void verify_rig_destroy(verify_rig *rig)
{
    texfft_plan_destroy(rig->plan);
    for (verify_role role = VERIFY_INPUT; role <= VERIFY_OUTPUT; role++)
        verify_object_destroy(&rig->objects[role]);
    rig->plan = NULL;
}

typedef enum action { POISON, SCATTER, GATHER_BEFORE, GATHER_AFTER, FORGIVE } action;

static void act(const verify_rig *rig, action what, const verify_object *object, size_t stored,
                const verify_values *values, size_t dense)
{
    if (what == FORGIVE) {
        verify_store(object->after, object->type, stored,
                     verify_load(object->before, object->type, stored));
    } else if (what == POISON || what == SCATTER) {
        verify_store(object->before, object->type, stored,
                     what == POISON ? NAN : (double)verify_get(values, dense));
    } else if (what == GATHER_BEFORE && rig->srgb && object->type == VERIFY_SRGB8 &&
               stored % 4 < 3) {
        verify_set(values, dense, rig->srgb[((const uint8_t *)object->before)[stored]]);
    } else {
        const void *copy = what == GATHER_BEFORE ? object->before : object->after;
        verify_set(values, dense, verify_load(copy, object->type, stored));
    }
}

/* Visits each stored number of an operand. */
static void walk(const verify_rig *rig, verify_role role, action what, const verify_values *values)
{
    const verify_object *object = object_of(rig, role);
    const verify_map map = verify_object_map(object, &rig->desc, role);
    const size_t parts = verify_parts(&map.shape);
    if (what == GATHER_BEFORE || what == GATHER_AFTER)
        memset(values->numbers, 0,
               values->count * (values->extended ? sizeof(long double) : sizeof(double)));
    for (size_t row = 0; row < verify_map_rows(&map); row++) {
        size_t stored, dense;
        verify_map_row(&map, row, &stored, &dense);
        for (size_t k = 0; k < map.extent[2]; k++)
            for (size_t part = 0; part < parts; part++)
                act(rig, what, object, stored + verify_map_index(&map, 2, k) * map.stride[2] + part,
                    values, dense++);
    }
}

static double guard_number(verify_type type, size_t index)
{
    const double ramp = (double)(index % 1021);
    return verify_is_normalised(type) ? fmod(0.3 + 0.618 * ramp, 1) : 16384 + 16 * ramp;
}

static void prepare(const verify_rig *rig, const verify_values *input, const verify_values *kernel)
{
    for (verify_role role = VERIFY_INPUT; role <= VERIFY_OUTPUT; role++) {
        const verify_object *object = &rig->objects[role];
        for (size_t i = 0; i < object->count; i++)
            verify_store(object->before, object->type, i,
                         role == VERIFY_OUTPUT ? guard_number(object->type, i) : NAN);
    }
    walk(rig, VERIFY_OUTPUT, POISON, NULL);
    walk(rig, VERIFY_INPUT, SCATTER, input);
    walk(rig, VERIFY_INPUT, GATHER_BEFORE, input);
    if (has_object(rig, VERIFY_KERNEL)) {
        walk(rig, VERIFY_KERNEL, SCATTER, kernel);
        walk(rig, VERIFY_KERNEL, GATHER_BEFORE, kernel);
    }
}

static texfft_status execute(const verify_rig *rig)
{
    const texfft_data input = object_of(rig, VERIFY_INPUT)->data;
    const texfft_data output = rig->objects[VERIFY_OUTPUT].data;
    TF_TRY(has_object(rig, VERIFY_KERNEL)
               ? texfft_convolve(rig->plan, input, rig->objects[VERIFY_KERNEL].data, output)
               : texfft_execute(rig->plan, input, output));
    return rig->desc.flags & TEXFFT_PLAN_ASYNC ? texfft_wait(rig->plan) : TEXFFT_OK;
}

static texfft_status check_untouched(const verify_object *object, verify_role role)
{
    if (memcmp(object->before, object->after, verify_bytes(object->type, object->count)) == 0)
        return TEXFFT_OK;
    for (size_t i = 0; i < object->count; i++) {
        const double before = verify_load(object->before, object->type, i);
        const double after = verify_load(object->after, object->type, i);
        if (before == after || (isnan(before) && isnan(after)))
            continue;
        char place[128];
        verify_object_locate(object, i, place, sizeof place);
        return TF_FAIL(TEXFFT_ERROR_DRIVER, "%s %s changed: %s went from %g to %g",
                       role == VERIFY_OUTPUT ? "a guard beside the" : "the", role_names[role],
                       place, before, after);
    }
    return TEXFFT_OK;
}

texfft_status verify_rig_run(const verify_rig *rig, const verify_values *input,
                             const verify_values *kernel, const verify_values *output)
{
    prepare(rig, input, kernel);
    for (verify_role role = VERIFY_INPUT; role <= VERIFY_OUTPUT; role++)
        if (has_object(rig, role))
            verify_object_upload(&rig->objects[role]);
    TF_TRY(execute(rig));
    /* The output is read first, while a missing barrier can still show. */
    for (int role = VERIFY_OUTPUT; role >= VERIFY_INPUT; role--)
        verify_object_download(&rig->objects[role]);
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        return TF_FAIL(TEXFFT_ERROR_DRIVER, "executing gave OpenGL error 0x%04x", error);

    walk(rig, VERIFY_OUTPUT, GATHER_AFTER, output);
    walk(rig, VERIFY_OUTPUT, FORGIVE, NULL);
    if (rig->desc.flags & TEXFFT_PLAN_IN_PLACE)
        walk(rig, VERIFY_INPUT, FORGIVE, NULL);
    for (verify_role role = VERIFY_INPUT; role <= VERIFY_OUTPUT; role++)
        if (has_object(rig, role))
            TF_TRY(check_untouched(&rig->objects[role], role));
    return TEXFFT_OK;
}
