/* The host array, buffer or texture behind an operand, with copies from before and after a run. */
#pragma once

#include "verify/layout.h"
#include "verify/number.h"

typedef struct verify_object {
    texfft_data data; /* What the library is given. */
    verify_type type;
    const verify_format *format; /* Textures only, */
    unsigned target;             /* as are these. */
    int levels;                  /* The copies hold them one after another, from level 0, */
    size_t size[3];              /* which has this width, height and depth. */
    size_t lead;                 /* Guard numbers ahead of a host array. */
    size_t count;                /* Numbers in each copy, guards included. */
    void *before, *after;
} verify_object;

verify_texture_limits verify_texture_limits_of(const texfft_device_info *device);

/* Whether the driver can draw into a texture of the output's kind and format. */
bool verify_can_render(const texfft_plan_desc *desc);

/* Whether the device has textures of a format at all. */
bool verify_has_format(texfft_format format);

/* Makes storage for the operand in `role`, with room for guards around it. It also holds that in
 * `tenant`, which may be the same role. Destroy accepts a failed or zeroed object. */
texfft_status verify_object_create(verify_object *object, const texfft_plan_desc *desc,
                                   verify_role role, verify_role tenant,
                                   verify_texture_limits limits);
void verify_object_destroy(verify_object *object);

/* The map of an operand into the object's copies. */
verify_map verify_object_map(const verify_object *object, const texfft_plan_desc *desc,
                             verify_role role);

/* Puts the place of a number of the copies into words. */
void verify_object_locate(const verify_object *object, size_t index, char *text, size_t bytes);

/* `before` goes to the storage, and `after` comes from it. */
void verify_object_upload(const verify_object *object);
void verify_object_download(const verify_object *object);
