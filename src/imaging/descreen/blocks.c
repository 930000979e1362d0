/* A page has hundreds of blocks, so this search is far quicker and rougher than that of peaks.c. */
#include "imaging/descreen/blocks.h"

#include "imaging/pass.h"
#include "math/integer.h"

#include "block_window.glsl.h"

#include <stdlib.h>
#include <string.h>

/* ---- Spectra --------------------------------------------------------------------------------- */

size_t imaging_block_batch(imaging *gpu, const imaging_picture *picture, size_t side)
{
    const size_t across = imaging_workable_side(gpu, picture, SIZE_MAX) / side;
    const size_t down = gpu->device->info.limits.texture_side / side;
    return tf_max(tf_min(tf_min(across * across, down), IMAGING_BLOCK_BATCH), 1);
}

typedef struct block_batch {
    int side;
    size_t length, used;
    float corners[IMAGING_BLOCK_BATCH][4];
} block_batch;

/* Adds the spectra of a weighted sum of the layer's channels to `total`, which is given back. */
static imaging_plane add_spectra(imaging *gpu, imaging_plane total, imaging_plane layer,
                                 const float weights[4], const block_batch *blocks)
{
    const imaging_size size = {blocks->side, blocks->side * (int)blocks->length};
    const imaging_plane windowed =
        imaging_map(gpu, embedded_block_window_glsl, TEXFFT_R32F, size,
                    UNIFORMS(U_PLANE("source", layer), U_VEC4("weights", 1, weights),
                             U_VEC4("corners", (int)blocks->length, blocks->corners[0])));
    texfft_plan *plan = imaging_plan(gpu, (imaging_transform){.kind = TEXFFT_REAL_TO_COMPLEX,
                                                              .size = {blocks->side, blocks->side},
                                                              .batch = (int)blocks->length});
    return imaging_accumulate(
        gpu, total,
        imaging_execute(gpu, plan, windowed, imaging_take(gpu, TEXFFT_RG32F, imaging_half(size))));
}

/* Gives `total` back. */
static void read_spectra(imaging *gpu, imaging_plane total, const block_batch *blocks,
                         float *values)
{
    if (blocks->used < blocks->length)
        total = imaging_place(
            gpu, total,
            (imaging_placement){.size = {total.size.width, blocks->side * (int)blocks->used}});
    imaging_read_texels(gpu, total, (imaging_texels){values, IMAGING_FLOAT32, 1, 1});
    imaging_give(gpu, total);
}

void imaging_measure_blocks(imaging *gpu, const imaging_texture *source,
                            const imaging_region *regions, size_t count, size_t batch,
                            float *values)
{
    block_batch blocks = {regions->size.width, batch, .used = count};
    for (size_t i = 0; i < count; i++) {
        blocks.corners[i][0] = (float)regions[i].x;
        blocks.corners[i][1] = (float)regions[i].y;
    }
    float weights[4] = {0};
    for (int i = 0; i < source->channels; i++)
        weights[i] = imaging_amplitude_scale(regions->size, 1) / (float)source->channels;
    read_spectra(gpu, add_spectra(gpu, (imaging_plane){0}, source->layers[0], weights, &blocks),
                 &blocks, values);
}

void imaging_measure_stack(imaging *gpu, const imaging_picture *stack, size_t batch, float *values)
{
    const size_t side = stack->width, count = stack->height / side;
    const imaging_size size = {(int)side, (int)side};
    for (size_t first = 0; first < count && imaging_ok(gpu); first += batch) {
        block_batch blocks = {size.width, batch, .used = tf_min(batch, count - first)};
        for (size_t i = 0; i < blocks.used; i++)
            blocks.corners[i][1] = (float)(i * side);
        imaging_picture part = *stack;
        part.height = blocks.used * side;
        part.data = (float *)stack->data + first * side * side * stack->channels;
        const imaging_texture texture = imaging_upload(gpu, &part);
        imaging_plane total = {0};
        for (int channel = 0; channel < texture.channels; channel++) {
            float weights[4] = {0};
            weights[channel % 4] = imaging_amplitude_scale(size, texture.channels);
            total = add_spectra(gpu, total, texture.layers[channel / 4], weights, &blocks);
        }
        imaging_give_texture(gpu, &texture);
        read_spectra(gpu, total, &blocks, values + first * imaging_block_bins(size.width));
    }
}

/* ---- Peaks ----------------------------------------------------------------------------------- */

typedef struct searching {
    float *values;
    int side;
    double least_cycles, least_prominence;
    imaging_block_peaks *peaks;
    uint16_t *rings;                       /* Each bin's distance from zero. */
    size_t members[IMAGING_LARGEST_BLOCK]; /* Of each ring. */
} searching;

/* The geometric mean of each ring's amplitudes, which a peak hardly moves. A float's bits are its
 * binary logarithm in fixed point, to within 0.05. */
static void ring_levels(const searching *job, const imaging_amplitudes *spectrum, float *levels)
{
    const double unit = 1 << 23, bias = 126.943;
    uint64_t sums[IMAGING_LARGEST_BLOCK] = {0};
    for (size_t i = 0, count = imaging_block_bins(job->side); i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &spectrum->values[i], sizeof bits);
        sums[job->rings[i]] += bits;
    }
    /* Rounding errors have peaks too. */
    const float least = fmaxf(1e-6F * spectrum->values[0], 1e-30F);
    for (size_t i = 0; job->members[i] > 0; i++)
        levels[i] =
            fmaxf((float)exp2((double)sums[i] / (unit * (double)job->members[i]) - bias), least);
}

/* A straight edge makes a ridge along a ray, and a wave does not. */
static bool is_on_ridge(const imaging_amplitudes *spectrum, int x, int y, float height)
{
    const double cycles = hypot(x, y), step = fmax(0.3, 2.2 / cycles);
    const double inner = cycles * (1 - step) < 1.5 ? 1 + step : 1 - step;
    const double outer = cycles * (1 + step) > spectrum->size.width / 2.0 ? inner : 1 + step;
    return imaging_amplitude_at(spectrum, lround(x * inner), lround(y * inner)) +
               imaging_amplitude_at(spectrum, lround(x * outer), lround(y * outer)) >
           0.9 * height;
}

static void insert(imaging_block_peaks *peaks, imaging_peak peak)
{
    size_t place = peaks->count;
    peaks->count += place < IMAGING_BLOCK_PEAKS;
    for (; place > 0 && peaks->peak[place - 1].amplitude < peak.amplitude; place--)
        if (place < IMAGING_BLOCK_PEAKS)
            peaks->peak[place] = peaks->peak[place - 1];
    if (place < IMAGING_BLOCK_PEAKS)
        peaks->peak[place] = peak;
}

static void search_block(void *user, size_t index)
{
    const searching *job = user;
    const int side = job->side;
    const imaging_amplitudes spectrum = imaging_block_spectrum(job->values, side, index);
    float levels[IMAGING_LARGEST_BLOCK] = {0};
    ring_levels(job, &spectrum, levels);
    const float least_height = (float)sqrt(job->least_prominence);
    for (int y = 1 - side / 2; y <= side / 2; y++) {
        const size_t row = imaging_amplitude_index(&spectrum, 0, y);
        const float *heights = spectrum.values + row;
        const uint16_t *rings = job->rings + row;
        for (int x = y < 0; x <= side / 2 - (y < 0); x++)
            if (heights[x] > least_height * levels[rings[x]] && hypot(x, y) >= job->least_cycles &&
                imaging_is_summit(&spectrum, x, y, heights[x]) &&
                !is_on_ridge(&spectrum, x, y, heights[x]))
                insert(&job->peaks[index], imaging_place_peak(&spectrum, x, y, levels[rings[x]]));
    }
}

void imaging_find_block_peaks(imaging *gpu, imaging_amplitudes first, size_t count,
                              double least_cycles, double least_prominence,
                              imaging_block_peaks *peaks)
{
    memset(peaks, 0, count * sizeof *peaks);
    const int side = first.size.width;
    searching job = {
        first.values, side,
        least_cycles, least_prominence,
        peaks,        .rings = imaging_allocate(gpu, imaging_block_bins(side), sizeof *job.rings)};
    if (!job.rings)
        return;
    uint16_t *ring = job.rings;
    for (int row = 0; row < side; row++)
        for (int x = 0, y = 2 * row > side ? side - row : row; x <= side / 2; x++, ring++) {
            *ring = (uint16_t)lrintf(sqrtf((float)(x * x + y * y)));
            job.members[*ring]++;
        }
    imaging_share(gpu, count, imaging_block_bins(side), search_block, &job);
    free(job.rings);
}
