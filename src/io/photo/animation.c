/* Composes frames, by the rules that GIF and animated PNG share. */
#include "io/photo/animation.h"

#include "io/order.h"

#include <string.h>

io_delay io_delay_at(const io_metadata *metadata, size_t index)
{
    io_delay delay = {0};
    const io_blob *timing = &metadata->blocks[IO_TIMING];
    if (index < timing->size / sizeof delay)
        memcpy(&delay, timing->bytes + index * sizeof delay, sizeof delay);
    return delay;
}

static size_t pixel_bytes(const io_picture *picture)
{
    return picture->channels * io_sample_bytes(picture->sample);
}

/* On the newest page. */
static unsigned char *row_of(const io_animation *animation, size_t y)
{
    const io_picture *picture = animation->picture;
    return io_row(picture, (animation->pages - 1) * picture->height + animation->last.top + y) +
           animation->last.left * pixel_bytes(picture);
}

texfft_status io_begin_frame(io_animation *animation, io_frame frame)
{
    const io_picture *picture = animation->picture;
    if (animation->pages >= picture->pages || frame.left + frame.width > picture->width ||
        frame.top + frame.height > picture->height)
        return IO_REFUSE("the animation is corrupt: a frame lies outside it");
    char *page = io_picture_page(picture, animation->pages);
    const size_t page_bytes = io_picture_page_bytes(picture);
    if (animation->pages++ == 0)
        memset(page, 0, page_bytes);
    else
        memcpy(page, page - page_bytes, page_bytes);
    const size_t old_bytes = animation->last.width * pixel_bytes(picture);
    for (size_t y = 0; old_bytes > 0 && y < animation->last.height; y++)
        if (animation->last.disposal == IO_CLEAR)
            memset(row_of(animation, y), 0, old_bytes);
        else if (animation->last.disposal == IO_RESTORE)
            memcpy(row_of(animation, y), animation->hidden.bytes + y * old_bytes, old_bytes);

    animation->last = frame;
    io_blob_free(&animation->hidden);
    for (size_t y = 0; frame.disposal == IO_RESTORE && y < frame.height; y++)
        TF_TRY(io_blob_append(&animation->hidden, row_of(animation, y),
                              frame.width * pixel_bytes(picture)));
    return TEXFFT_OK;
}

void io_draw_row(const io_animation *animation, size_t y, const unsigned char *pixels)
{
    const io_picture *picture = animation->picture;
    const size_t channels = picture->channels, width = animation->last.width;
    unsigned char *row = row_of(animation, y);
    if (!animation->last.blend || !picture->alpha) {
        memcpy(row, pixels, width * pixel_bytes(picture));
        return;
    }
    const io_sample sample = picture->sample;
    for (size_t at = 0; at < width * channels; at += channels) {
        const double over = io_load(pixels, sample, at + channels - 1);
        const double under = (1 - over) * io_load(row, sample, at + channels - 1);
        for (size_t k = at; over > 0 && k < at + channels - 1; k++)
            io_store(row, sample, k,
                     (over * io_load(pixels, sample, k) + under * io_load(row, sample, k)) /
                         (over + under));
        io_store(row, sample, at + channels - 1, over + under);
    }
}

void io_name_frames(io_picture *picture)
{
    picture->metadata.axes = io_picture_axes(picture);
    picture->metadata.axes.names[0] = 'T';
    picture->metadata.axes.guessed = false;
}
