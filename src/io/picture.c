/* Making, converting and freeing pictures. */
#include "io/picture.h"

#include "io/failure.h"
#include "io/format.h"
#include "io/memory.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE = 2048 };

size_t io_sample_bytes(io_sample sample)
{
    static const size_t bytes[] = {
        [IO_UINT8] = 1, [IO_UINT16] = 2, [IO_FLOAT32] = 4, [IO_FLOAT64] = 8};
    return bytes[sample];
}

size_t io_picture_page_bytes(const io_picture *picture)
{
    return tf_multiply(tf_multiply(picture->width, picture->height),
                       tf_multiply(picture->channels, io_sample_bytes(picture->sample)));
}

size_t io_picture_bytes(const io_picture *picture)
{
    return tf_multiply(io_picture_page_bytes(picture), picture->pages);
}

void *io_picture_page(const io_picture *picture, size_t page)
{
    return (char *)picture->data + page * io_picture_page_bytes(picture);
}

texfft_status io_picture_create(io_picture *picture, const io_picture *like)
{
    const io_picture model = *like;
    io_picture made = model;
    *picture = (io_picture){0};
    if (io_picture_bytes(&made) == 0)
        return IO_REFUSE("the picture has no pixels");
    TF_TRY(io_metadata_copy(&made.metadata, &model.metadata));
    made.data = io_allocate(io_picture_bytes(&made));
    if (!made.data) {
        io_picture_free(&made);
        return TEXFFT_ERROR_OUT_OF_MEMORY;
    }
    *picture = made;
    return TEXFFT_OK;
}

texfft_status io_picture_convert(io_picture *picture, io_sample sample)
{
    if (picture->sample == sample)
        return TEXFFT_OK;
    const size_t count = io_picture_samples(picture), size = io_sample_bytes(sample);
    const size_t before = io_picture_bytes(picture), after = tf_multiply(count, size);
    TF_TRY(io_resize(&picture->data, before, tf_max(before, after)));
    /* Widening starts from the end, so that no sample is overwritten before it is read. */
    union {
        uint16_t words[PIECE];
        float floats[PIECE];
        double doubles[PIECE];
    } piece;
    for (size_t done = 0; done < count; done += PIECE) {
        const size_t part = tf_min(PIECE, count - done);
        const size_t start = after > before ? count - done - part : done;
        io_convert((io_run){.data = &piece, .sample = sample, .stride = 1},
                   io_picture_run(picture, start, 1), part);
        memcpy((char *)picture->data + start * size, &piece, part * size);
    }
    picture->sample = sample;
    return io_resize(&picture->data, tf_max(before, after), after);
}

void io_picture_free(io_picture *picture)
{
    if (!picture)
        return;
    free(picture->data);
    io_metadata_free(&picture->metadata);
    *picture = (io_picture){0};
}
