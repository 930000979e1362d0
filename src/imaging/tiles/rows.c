/* Converts rows of a picture to floats and back, and extends them by an edge mode. */
#include "imaging/tiles/rows.h"

#include "imaging/gpu.h"
#include "math/integer.h"

#include <string.h>

/* Below this, a colour would be the transform's rounding error, magnified. */
static const float least_opacity = 1e-5F;

ptrdiff_t imaging_edge_index(imaging_edge edge, ptrdiff_t index, ptrdiff_t length)
{
    if (index >= 0 && index < length)
        return index;
    if (edge == IMAGING_EDGE_ZERO)
        return -1;
    if (edge == IMAGING_EDGE_CLAMP)
        return index < 0 ? 0 : length - 1;
    const ptrdiff_t period = edge == IMAGING_EDGE_WRAP ? length : 2 * length;
    const ptrdiff_t place = (index % period + period) % period;
    return place < length ? place : period - 1 - place;
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* With a constant step, the loops are vectorised. */
static inline void read_every(const imaging_picture *picture, size_t first, size_t step,
                              size_t count, float *restrict values)
{
    if (picture->sample == IMAGING_UINT8) {
        const uint8_t *samples = (const uint8_t *)picture->data + first;
        for (size_t i = 0; i < count; i++)
            values[i] = (float)samples[i * step] * (1.0F / UINT8_MAX);
    } else if (picture->sample == IMAGING_UINT16) {
        const uint16_t *samples = (const uint16_t *)picture->data + first;
        for (size_t i = 0; i < count; i++)
            values[i] = (float)samples[i * step] * (1.0F / UINT16_MAX);
    } else {
        const float *samples = (const float *)picture->data + first;
        for (size_t i = 0; i < count; i++)
            values[i] = samples[i * step];
    }
}

static void read_samples(const imaging_picture *picture, size_t pixel, size_t channel, size_t count,
                         float *values)
{
    if (picture->channels == 1)
        read_every(picture, pixel, 1, count, values);
    else
        read_every(picture, pixel * picture->channels + channel, picture->channels, count, values);
}

/* Rec. 709 for three colours. Any others count alike. */
static void read_luminance(const imaging_channel *channel, size_t pixel, size_t count,
                           float *values)
{
    static const float rec709[] = {0.2126F, 0.7152F, 0.0722F};
    float colour[IMAGING_PIECE];
    memset(values, 0, count * sizeof *values);
    for (size_t index = 0; index < channel->colours; index++) {
        const float weight = channel->colours == 3 ? rec709[index] : 1 / (float)channel->colours;
        read_samples(channel->picture, pixel, index, count, colour);
        for (size_t i = 0; i < count; i++)
            values[i] += weight * colour[i];
    }
}

static void read_piece(const imaging_channel *channel, size_t pixel, size_t count, float *values)
{
    const imaging_picture *picture = channel->picture;
    const size_t colours = imaging_colours(picture);
    if (channel->colours)
        read_luminance(channel, pixel, count, values);
    else
        read_samples(picture, pixel, channel->index, count, values);
    const float offset = channel->offset;
    if (colours < picture->channels && channel->index < colours) {
        float opacity[IMAGING_PIECE];
        read_samples(picture, pixel, colours, count, opacity);
        for (size_t i = 0; i < count; i++)
            values[i] *= opacity[i];
    }
    if (offset != 0)
        for (size_t i = 0; i < count; i++)
            values[i] += offset;
}

void imaging_read_row(const imaging_channel *channel, imaging_axes first, size_t count, float *row)
{
    const imaging_axes size = imaging_axes_of(channel->picture);
    const ptrdiff_t z = imaging_edge_index(channel->edge, first.along[0], size.along[0]);
    const ptrdiff_t y = imaging_edge_index(channel->edge, first.along[1], size.along[1]);
    for (size_t done = 0, run; done < count; done += run) {
        const ptrdiff_t wanted = first.along[2] + (ptrdiff_t)done;
        const ptrdiff_t x = imaging_edge_index(channel->edge, wanted, size.along[2]);
        run = 1;
        if (z < 0 || y < 0 || x < 0) {
            row[done] = channel->outside;
            continue;
        }
        if (x == wanted || channel->edge == IMAGING_EDGE_WRAP)
            run = tf_min(tf_min(count - done, (size_t)(size.along[2] - x)), IMAGING_PIECE);
        read_piece(channel, imaging_index_of(size, (imaging_axes){{z, y, x}}), run, row + done);
    }
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* Clipping last keeps it free of branches. */
static int32_t code(float value, float largest)
{
    const float scaled = value * largest + 0.5F, above = scaled > 0 ? scaled : 0;
    return (int32_t)(above < largest ? above : largest);
}

static inline void write_every(const imaging_picture *picture, size_t first, size_t step,
                               size_t count, const float *restrict values)
{
    if (picture->sample == IMAGING_UINT8) {
        uint8_t *samples = (uint8_t *)picture->data + first;
        for (size_t i = 0; i < count; i++)
            samples[i * step] = (uint8_t)code(values[i], UINT8_MAX);
    } else if (picture->sample == IMAGING_UINT16) {
        uint16_t *samples = (uint16_t *)picture->data + first;
        for (size_t i = 0; i < count; i++)
            samples[i * step] = (uint16_t)code(values[i], UINT16_MAX);
    } else {
        float *samples = (float *)picture->data + first;
        for (size_t i = 0; i < count; i++)
            samples[i * step] = values[i];
    }
}

void imaging_write_row(const imaging_channel *channel, imaging_axes first, size_t count, float *row)
{
    const imaging_picture *picture = channel->picture;
    const size_t pixel = imaging_index_of(imaging_axes_of(picture), first);
    const float offset = channel->offset;
    if (offset != 0)
        for (size_t i = 0; i < count; i++)
            row[i] -= offset;
    const float *opacity = channel->opacity;
    for (size_t i = 0; opacity && i < count; i++)
        row[i] = opacity[pixel + i] > least_opacity ? row[i] / opacity[pixel + i] : 0;
    if (picture->channels == 1)
        write_every(picture, pixel, 1, count, row);
    else
        write_every(picture, pixel * picture->channels + channel->index, picture->channels, count,
                    row);
}

/* ---- Many rows ------------------------------------------------------------------------------- */

typedef struct moving {
    const imaging_channel *from, *to; /* One may be null, and then `rows` takes its place. */
    imaging_axes origin;              /* In `from`. */
    imaging_block block;
    size_t first;
    float *rows;
} moving;

static void move_row(void *user, size_t item)
{
    const moving *move = user;
    const size_t width = (size_t)move->block.size.along[IMAGING_X];
    float piece[IMAGING_PIECE] = {0};
    for (size_t x = 0; x < width; x += IMAGING_PIECE) {
        const imaging_axes place =
            imaging_place_of(move->block.size, (move->first + item) * width + x);
        const size_t count = tf_min(width - x, IMAGING_PIECE);
        float *values = move->rows ? move->rows + item * width + x : piece;
        if (move->from)
            imaging_read_row(move->from, imaging_plus(move->origin, place), count, values);
        if (move->to)
            imaging_write_row(move->to, imaging_plus(move->block.origin, place), count, values);
    }
}

void imaging_read_rows(imaging *gpu, const imaging_channel *channel, imaging_block block,
                       size_t first, size_t count, float *rows)
{
    imaging_share(gpu, count, (size_t)block.size.along[IMAGING_X], move_row,
                  &(moving){channel, NULL, block.origin, block, first, rows});
}

void imaging_write_rows(imaging *gpu, const imaging_channel *channel, imaging_block block,
                        size_t first, size_t count, float *rows)
{
    imaging_share(gpu, count, (size_t)block.size.along[IMAGING_X], move_row,
                  &(moving){NULL, channel, block.origin, block, first, rows});
}

void imaging_copy_block(imaging *gpu, const imaging_channel *from, imaging_axes origin,
                        const imaging_channel *to, imaging_block block)
{
    imaging_share(gpu, (size_t)(block.size.along[IMAGING_Z] * block.size.along[IMAGING_Y]),
                  (size_t)block.size.along[IMAGING_X], move_row,
                  &(moving){from, to, origin, block, 0, NULL});
}
