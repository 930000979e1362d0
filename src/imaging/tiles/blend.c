/* Neighbouring tiles fade into each other, so a step that fits something to each whole tile, such
 * as a wave's strength, leaves no seam either. */
#include "imaging/tiles/blend.h"

#include "imaging/tiles/rows.h"
#include "imaging/tiles/tiles.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>

/* How one side of the picture is cut. */
typedef struct cutting {
    size_t length, count, core;
    size_t halo, fade, grid; /* The fade is half of a blend's width, and lies in the halo. */
} cutting;

/* One tile along it. */
typedef struct span {
    size_t first, length;
    double from, to; /* The middles of its two fades, which are infinite at the picture's ends. */
    double fade;
} span;

static cutting cut(size_t length, size_t side, const imaging_local_step *step)
{
    const size_t grid = side >= 8 * step->grid ? step->grid : 1;
    cutting made = {length, 1, length, .fade = side / 32 + 1, .grid = grid};
    if (length <= side)
        return made;
    made.halo = tf_min(tf_round_up(step->reach + made.fade, grid), side / 3 / grid * grid);
    const size_t most = tf_max((side - 2 * made.halo) / grid, 2) * grid - grid;
    made.core = tf_round_up(tf_ceil_div(length, tf_ceil_div(length, most)), grid);
    made.count = tf_ceil_div(length, made.core);
    made.fade = tf_min(made.fade, made.core / 2);
    return made;
}

/* Tiles at the ends move inwards, so that nearly all have one size. */
static span span_of(const cutting *cuts, size_t index)
{
    const size_t start = index * cuts->core,
                 size = tf_min(cuts->core + 2 * cuts->halo, cuts->length);
    const size_t last = (cuts->length - size) / cuts->grid * cuts->grid;
    const size_t first = tf_min(start - tf_min(start, cuts->halo), last);
    return (span){first, first == last ? cuts->length - first : size,
                  index > 0 ? (double)start : -INFINITY,
                  index + 1 < cuts->count ? (double)(start + cuts->core) : INFINITY,
                  (double)tf_max(cuts->fade, 1)};
}

static float weight_at(const span *along, size_t index)
{
    const double place = (double)(along->first + index) + 0.5;
    const double inside =
        place - along->from < along->to - place ? place - along->from : along->to - place;
    return inside >= along->fade    ? 1
           : inside <= -along->fade ? 0
                                    : (float)(0.5 + inside / (2 * along->fade));
}

typedef struct adding {
    span x, y;
    const imaging_picture *tile, *result;
} adding;

static void add_row(void *user, size_t row)
{
    const adding *job = user;
    const size_t channels = job->result->channels;
    const float *from = (const float *)job->tile->data + row * job->x.length * channels;
    float *to = (float *)job->result->data +
                ((job->y.first + row) * job->result->width + job->x.first) * channels;
    const float down = weight_at(&job->y, row);
    for (size_t x = 0; down > 0 && x < job->x.length; x++) {
        const float weight = down * weight_at(&job->x, x);
        for (size_t i = x * channels; i < (x + 1) * channels; i++)
            to[i] += weight * from[i];
    }
}

static texfft_status add_tile(imaging *gpu, const imaging_picture *source,
                              const imaging_local_step *step, adding job, double done)
{
    imaging_begin(gpu);
    imaging_picture tile =
        imaging_crop(gpu, source, job.x.first, job.y.first, job.x.length, job.y.length);
    imaging_texture texture = imaging_upload_subject(gpu, &tile);
    texture.units = step->units;
    free(tile.data);
    tile.sample = IMAGING_FLOAT32;
    tile.data = imaging_allocate(gpu, imaging_picture_bytes(&tile), 1);
    if (tile.data) {
        const imaging_texture result = step->run(gpu, &texture, step->user);
        imaging_download(gpu, &result, &tile);
    }
    job.tile = &tile;
    if (imaging_ok(gpu))
        imaging_share(gpu, tile.height, tile.width * tile.channels, add_row, &job);
    free(tile.data);
    imaging_report(gpu, done);
    return imaging_end(gpu);
}

texfft_status imaging_blend_tiles(imaging *gpu, const imaging_picture *source,
                                  const imaging_local_step *step, const imaging_picture *result)
{
    const size_t side = imaging_fitting_side(gpu, source);
    const cutting across = cut(source->width, side, step), down = cut(source->height, side, step);
    for (size_t y = 0; y < down.count; y++)
        for (size_t x = 0; x < across.count; x++) {
            const adding job = {span_of(&across, x), span_of(&down, y), .result = result};
            const double done =
                ((double)y + (double)(x + 1) / (double)across.count) / (double)down.count;
            TF_TRY(add_tile(gpu, source, step, job, done));
        }
    return TEXFFT_OK;
}
