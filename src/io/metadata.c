/* Copying and freeing metadata. */
#include "io/metadata.h"

#include "io/fits/units.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

texfft_status io_blob_append(io_blob *blob, const void *bytes, size_t size)
{
    if (size == 0)
        return TEXFFT_OK;
    /* Room comes in powers of two, so that many small parts cost no more than one large one. */
    size_t room = 64;
    while (room <= blob->size)
        room *= 2;
    const size_t total = tf_add(blob->size, size);
    if (total > SIZE_MAX / 4)
        return TF_OUT_OF_MEMORY();
    if (!blob->bytes || total >= room) {
        while (room <= total)
            room *= 2;
        unsigned char *grown = realloc(blob->bytes, room);
        if (!grown)
            return TF_OUT_OF_MEMORY();
        blob->bytes = grown;
    }
    if (bytes)
        memcpy(blob->bytes + blob->size, bytes, size);
    else
        memset(blob->bytes + blob->size, 0, size);
    blob->size = total;
    blob->bytes[total] = 0;
    return TEXFFT_OK;
}

texfft_status io_blob_set(io_blob *blob, const void *bytes, size_t size)
{
    io_blob copy = {0};
    TF_TRY(io_blob_append(&copy, bytes, size));
    io_blob_free(blob);
    *blob = copy;
    return TEXFFT_OK;
}

texfft_status io_blob_take_text(io_blob *blob, tf_text *text)
{
    const bool taken = !text->failed && io_blob_set(blob, text->data, text->length) == TEXFFT_OK;
    tf_text_free(text);
    return taken ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

void io_blob_free(io_blob *blob)
{
    free(blob->bytes);
    *blob = (io_blob){0};
}

texfft_status io_metadata_copy(io_metadata *to, const io_metadata *from)
{
    io_metadata copy = *from;
    memset(copy.blocks, 0, sizeof copy.blocks);
    io_fits_units_retain(copy.units);
    texfft_status status = TEXFFT_OK;
    for (int i = 0; i < IO_BLOCK_COUNT && status == TEXFFT_OK; i++)
        status = io_blob_set(&copy.blocks[i], from->blocks[i].bytes, from->blocks[i].size);
    if (status != TEXFFT_OK)
        io_metadata_free(&copy);
    *to = copy;
    return status;
}

void io_metadata_free(io_metadata *metadata)
{
    for (int i = 0; i < IO_BLOCK_COUNT; i++)
        io_blob_free(&metadata->blocks[i]);
    io_fits_units_release(metadata->units);
    *metadata = (io_metadata){0};
}

io_spacing io_pixel_spacing(const io_metadata *metadata)
{
    if (metadata->spacing.x > 0 || metadata->dpi[0] <= 0 || metadata->unitless)
        return metadata->spacing;
    return (io_spacing){1 / metadata->dpi[0], 1 / metadata->dpi[1], 0, "inch"};
}
