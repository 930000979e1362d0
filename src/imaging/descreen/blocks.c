/* A page has hundreds of blocks, so this search is far quicker and rougher than that of peaks.c. */
#include "imaging/descreen/blocks.h"

#include "imaging/descreen/resolve.h"
#include "imaging/spectrum/analysis.h"

imaging_amplitudes imaging_block_spectrum(imaging *gpu, const imaging_picture *block)
{
    if (!block->data)
        return (imaging_amplitudes){0};
    const imaging_texture texture = imaging_upload(gpu, block);
    const imaging_amplitudes spectrum = imaging_measure(gpu, &texture, &(imaging_repair){0}, NULL);
    imaging_give_texture(gpu, &texture);
    return spectrum;
}

static int ring_of(int x, int y)
{
    /* No root of an integer is near a tie. */
    return (int)(sqrtf((float)(x * x + y * y)) + 0.5F); /* NOLINT(bugprone-incorrect-roundings) */
}

/* The geometric mean of each ring's amplitudes, which a peak hardly moves. */
static void ring_levels(const imaging_amplitudes *spectrum, float *levels)
{
    const int side = spectrum->size.width;
    float counts[IMAGING_LARGEST_BLOCK] = {0};
    for (int y = 1 - side / 2; y <= side / 2; y++)
        for (int x = 0; x <= side / 2; x++) {
            levels[ring_of(x, y)] += logf(imaging_amplitude_at(spectrum, x, y) + 1e-30F);
            counts[ring_of(x, y)]++;
        }
    /* Rounding errors have peaks too. */
    const float least = 1e-6F * spectrum->values[0];
    for (int i = 0; i < side; i++)
        levels[i] = fmaxf(expf(levels[i] / fmaxf(counts[i], 1)), least);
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

static imaging_block_peaks find_peaks(const imaging_amplitudes *spectrum, double least_cycles,
                                      double least_prominence)
{
    imaging_block_peaks peaks = {0};
    if (!spectrum->values)
        return peaks;
    float levels[IMAGING_LARGEST_BLOCK] = {0};
    ring_levels(spectrum, levels);
    const int side = spectrum->size.width;
    const double least_height = sqrt(least_prominence);
    for (int y = 1 - side / 2; y <= side / 2; y++)
        for (int x = y < 0; x <= side / 2 - (y < 0); x++) {
            const float height = imaging_amplitude_at(spectrum, x, y),
                        floor = levels[ring_of(x, y)];
            if (height > least_height * floor && x * x + y * y >= least_cycles * least_cycles &&
                imaging_is_summit(spectrum, x, y, height) && !is_on_ridge(spectrum, x, y, height))
                insert(&peaks, imaging_place_peak(spectrum, x, y, floor));
        }
    return peaks;
}

typedef struct searching {
    const imaging_amplitudes *spectra;
    double least_cycles, least_prominence;
    imaging_block_peaks *peaks;
} searching;

static void search_block(void *user, size_t index)
{
    const searching *job = user;
    job->peaks[index] = find_peaks(&job->spectra[index], job->least_cycles, job->least_prominence);
}

void imaging_find_block_peaks(imaging *gpu, const imaging_amplitudes *spectra, size_t count,
                              double least_cycles, double least_prominence,
                              imaging_block_peaks *peaks)
{
    imaging_share(gpu, count, imaging_area(spectra->size), search_block,
                  &(searching){spectra, least_cycles, least_prominence, peaks});
}
