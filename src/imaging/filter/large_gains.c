/* The gains of filter.c on a picture that stays on the host, with the same mathematics. A mirrored
 * picture is a sum of products of cosines. A gain that differs between (fx, fy) and (fx, -fy) turns
 * part of each into a product of sines. */
#include "imaging/filter/large.h"

#include "imaging/tiles/rows.h"
#include "imaging/tiles/strips.h"
#include "imaging/tiles/tiles.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

enum { GAIN_SAMPLES = 1 << 22 }; /* That are read back at a time. */

typedef struct filtering {
    imaging *gpu;
    const imaging_picture *source;
    const imaging_recipe *recipe;
    imaging_plane mask;
    imaging_sheet sheet, sines; /* The second is made when a gain needs it. */
    size_t left, top;           /* The margin before the picture. */
    double zero_gain;           /* At frequency zero. */
    size_t transforms_done;

    /* The channel in hand. Filtering a premultiplied colour would make an edge of its outline, so
     * `visible` times the opacity is taken out first, and `restored` times it put back after. */
    imaging_channel from, to;
    float visible, restored, offset;

    /* The part of the gain in hand. */
    const float *gains;
    size_t x, y, width;
} filtering;

static void each_row(filtering *job, size_t rows, size_t width, void (*body)(void *, size_t))
{
    if (imaging_ok(job->gpu))
        imaging_share(job->gpu, rows, width, body, job);
}

/* ---- Rows ------------------------------------------------------------------------------------ */

static void add_opacity(const filtering *job, imaging_axes first, size_t count, float share,
                        float *row)
{
    const imaging_channel opacity = {
        .picture = job->source, .index = imaging_colours(job->source), .edge = job->recipe->edge};
    float piece[IMAGING_PIECE];
    for (size_t done = 0; share != 0 && done < count; done += IMAGING_PIECE) {
        const size_t length = tf_min(count - done, IMAGING_PIECE);
        imaging_read_row(&opacity, imaging_plus(first, (imaging_axes){{0, 0, (ptrdiff_t)done}}),
                         length, piece);
        for (size_t i = 0; i < length; i++)
            row[done + i] += share * piece[i];
    }
}

static void load_row(void *user, size_t y)
{
    const filtering *job = user;
    const imaging_axes first = {{0, (ptrdiff_t)y - (ptrdiff_t)job->top, -(ptrdiff_t)job->left}};
    float *row = job->sheet.values + y * job->sheet.stride;
    imaging_read_row(&job->from, first, job->sheet.width, row);
    add_opacity(job, first, job->sheet.width, -job->visible, row);
}

static void store_row(void *user, size_t y)
{
    const filtering *job = user;
    const size_t width = job->source->width, start = (job->top + y) * job->sheet.stride + job->left;
    const imaging_axes first = {{0, (ptrdiff_t)y, 0}};
    float *row = job->sheet.values + start;
    const float *sines = job->sines.values, offset = job->offset;
    for (size_t x = 0; x < width; x++)
        row[x] += offset - (sines ? sines[start + x] : 0);
    add_opacity(job, first, width, job->restored, row);
    imaging_write_row(&job->to, first, width, row);
}

static double mean_of(const imaging_channel *channel)
{
    const imaging_picture *picture = channel->picture;
    float piece[IMAGING_PIECE];
    double sum = 0;
    for (size_t y = 0; y < picture->height; y++)
        for (size_t x = 0; x < picture->width; x += IMAGING_PIECE) {
            const size_t count = tf_min(picture->width - x, IMAGING_PIECE);
            imaging_read_row(channel, (imaging_axes){{0, (ptrdiff_t)y, (ptrdiff_t)x}}, count,
                             piece);
            for (size_t i = 0; i < count; i++)
                sum += piece[i];
        }
    return sum / (double)imaging_pixels(picture);
}

/* ---- The gain -------------------------------------------------------------------------------- */

/* The sine transform's first term is that of frequency one. */
static void multiply_row(void *user, size_t row)
{
    const filtering *job = user;
    const imaging_sheet *sheet = &job->sheet;
    const size_t y = job->y + row, parts = sheet->spectrum ? 2 : 1,
                 step = job->sines.values ? 2 : 1;
    const float scale =
        (float)((sheet->spectrum ? 1 : 0.25) / ((double)sheet->width * (double)sheet->height));
    const float *gains = job->gains + row * job->width * step;
    float *values = sheet->values + y * sheet->stride + parts * job->x;
    const size_t width = job->width;
    if (job->sines.values && y > 0) {
        float *sines = job->sines.values + (y - 1) * sheet->stride + job->x;
        for (size_t i = job->x == 0; i < width; i++)
            *(sines + i - 1) = scale * gains[2 * i + 1] * values[i];
    }
    for (size_t i = 0; i < width; i++)
        for (size_t part = 0; part < parts; part++)
            values[parts * i + part] *= scale * gains[step * i];
}

static void multiply(filtering *job)
{
    imaging *gpu = job->gpu;
    const imaging_sheet *sheet = &job->sheet;
    const size_t columns = sheet->spectrum ? sheet->width / 2 + 1 : sheet->width;
    const size_t side = imaging_fitting_side(gpu, job->source);
    const size_t width = tf_min(columns, side);
    const size_t height = tf_min(tf_min(sheet->height, side), tf_ceil_div(GAIN_SAMPLES, width));
    const imaging_placement placement = {.size = {(int)sheet->width, (int)sheet->height},
                                         .cosines = !sheet->spectrum};
    if (job->sines.values)
        memset(job->sines.values, 0, sheet->rows * sheet->stride * sizeof(float));
    for (job->y = 0; job->y < sheet->height && imaging_ok(gpu); job->y += height)
        for (job->x = 0; job->x < columns && imaging_ok(gpu); job->x += width) {
            job->width = tf_min(width, columns - job->x);
            const imaging_size part = {(int)job->width,
                                       (int)tf_min(height, sheet->height - job->y)};
            const imaging_gain gain = imaging_gain_part(gpu, job->recipe, job->mask, placement,
                                                        (int[]){(int)job->x, (int)job->y}, part);
            if (gain.plane.format == TEXFFT_RG32F && !job->sines.values)
                job->sines = imaging_sheet_create(gpu, sheet->width, sheet->height, false);
            float *gains = imaging_read(gpu, gain.plane);
            imaging_give(gpu, gain.plane);
            job->gains = gains;
            if (gains && job->x == 0 && job->y == 0)
                job->zero_gain = gains[0];
            each_row(job, (size_t)part.height, job->width, multiply_row);
            free(gains);
        }
}

/* ---- Channels -------------------------------------------------------------------------------- */

static void transform(filtering *job, texfft_kind kind)
{
    imaging_sheet_transform(job->gpu, &job->sheet, kind);
    imaging_report(job->gpu, (double)++job->transforms_done / (double)(2 * job->source->channels));
}

/* `opaque` is the mean opacity where colours must be centred, and otherwise zero. */
static void filter_channel(filtering *job, imaging_channel from, imaging_channel to, double opaque)
{
    const imaging_recipe *recipe = job->recipe;
    const bool margin = recipe->edge == IMAGING_EDGE_CLAMP || recipe->edge == IMAGING_EDGE_ZERO;
    const double mean = margin || opaque > 0 ? mean_of(&from) : 0;
    job->from = from;
    job->to = to;
    job->visible = opaque > 0 ? (float)(mean / opaque) : 0;
    job->restored = recipe->drop_mean ? 0 : job->visible;
    each_row(job, job->sheet.height, job->sheet.width, load_row);
    transform(job, job->sheet.spectrum ? TEXFFT_REAL_TO_COMPLEX : TEXFFT_DCT2);
    multiply(job);
    if (job->sines.values)
        imaging_sheet_transform(job->gpu, &job->sines, TEXFFT_DST3);
    transform(job, job->sheet.spectrum ? TEXFFT_COMPLEX_TO_REAL : TEXFFT_DCT3);
    /* With a margin, frequency zero is not the picture's mean. A centred colour has none. */
    job->offset = margin && opaque == 0 ? (float)((!recipe->drop_mean - job->zero_gain) * mean) : 0;
    each_row(job, job->source->height, job->source->width, store_row);
}

static void filter_channels(filtering *job, const imaging_units *units,
                            const imaging_picture *result)
{
    const imaging_picture *source = job->source;
    const size_t colours = imaging_colours(source);
    const imaging_block whole = {.size = imaging_axes_of(source)};
    imaging_channel from = {.picture = source, .index = colours, .edge = job->recipe->edge};
    imaging_picture opacity = imaging_floats(whole.size, NULL);
    const imaging_channel held = {.picture = &opacity};
    double opaque = 0;
    if (colours < source->channels)
        opacity.data = imaging_allocate(job->gpu, imaging_pixels(source), sizeof(float));
    if (opacity.data && imaging_recipe_response(job->recipe) == IMAGING_AVERAGES) {
        filter_channel(job, from, held, 0);
    } else if (opacity.data) {
        imaging_copy_block(job->gpu, &from, whole.origin, &held, whole);
        opaque = mean_of(&held);
        job->transforms_done += 2;
    }
    for (from.index = 0; from.index < colours && imaging_ok(job->gpu); from.index++) {
        from.outside = (float)(-units->offset[from.index] / units->scale);
        filter_channel(
            job, from,
            (imaging_channel){.picture = result, .index = from.index, .opacity = opacity.data},
            opaque);
    }
    if (opacity.data && imaging_ok(job->gpu))
        imaging_copy_block(job->gpu, &held, whole.origin,
                           &(imaging_channel){.picture = result, .index = colours}, whole);
    free(opacity.data);
}

texfft_status imaging_apply_large_gains(imaging *gpu, const imaging_picture *source,
                                        const imaging_units *units, const imaging_recipe *recipe,
                                        const imaging_picture *mask, const imaging_picture *result)
{
    const size_t width = imaging_filter_length(source->width, recipe->edge);
    const size_t height = imaging_filter_length(source->height, recipe->edge);
    if (tf_max(width, height) > 1U << 29)
        return TF_UNSUPPORTED("a side of %zu pixels is too long to filter", tf_max(width, height));
    imaging_begin(gpu);
    imaging_trim(gpu);
    imaging_drop_plans(gpu);
    filtering job = {.gpu = gpu,
                     .source = source,
                     .recipe = recipe,
                     .mask = imaging_upload_mask(gpu, mask),
                     .left = (width - source->width) / 2,
                     .top = (height - source->height) / 2};
    job.sheet = imaging_sheet_create(gpu, width, height, recipe->edge != IMAGING_EDGE_MIRROR);
    if (job.sheet.values)
        filter_channels(&job, units, result);
    free(job.sheet.values);
    free(job.sines.values);
    return imaging_end(gpu);
}
