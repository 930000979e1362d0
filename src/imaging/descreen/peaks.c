/* A pattern's peak stands far above the bins around it. Around the peak lies a skirt, a copy of the
 * picture's own spectrum, as strong as the picture modulates the pattern. Medians measure both,
 * since they ignore other peaks and the streaks that straight edges leave. */
#include "imaging/descreen/peaks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* At strength 1. The bins of clean photographs reach a prominence of about 20. A convincing peak is
 * either visible, as a part of the picture's RMS value, or else beyond all doubt. */
static const double least_prominence = 20, crowded_prominence = 12, least_amplitude = 4e-4;
static const double visible_prominence = 40, visible_amplitude = 0.015;
static const double certain_prominence = 2000;

/* A slower wave, in cycles across the picture, cannot be told from the scene. */
static const double least_cycles = 5;

static double frequency_of(imaging_point at)
{
    return hypot(at.fx, at.fy);
}

static double median(float *values, size_t count)
{
    qsort(values, count, sizeof *values, imaging_compare_floats);
    return values[count / 2];
}

double imaging_row_power(const float *row, int columns)
{
    double sum = 0;
    for (int x = 0; x < columns; x++)
        sum += (x ? 2.0 : 1.0) * row[x] * row[x];
    return sum / 9; /* Parseval's theorem, with the window's gains. */
}

double imaging_root_mean_square(const imaging_amplitudes *spectrum, double from)
{
    const imaging_size size = spectrum->size;
    double slower = 0;
    for (int y = 0; y < size.height; y++) {
        const double fy = fmin(y, size.height - y) / size.height;
        const double end = ceil(sqrt(fmax(from * from - fy * fy, 0)) * size.width);
        slower += imaging_row_power(spectrum->values + imaging_amplitude_index(spectrum, 0, y),
                                    (int)fmin(end, spectrum->columns));
    }
    return sqrt(fmax(spectrum->rms * spectrum->rms - slower, 0));
}

double imaging_brightness(const imaging_amplitudes *spectrum)
{
    /* The window spreads the mean over its neighbours. */
    const double all = spectrum->rms;
    const double varying =
        imaging_root_mean_square(spectrum, 1.5 / fmin(spectrum->size.width, spectrum->size.height));
    return fmin(all, fmax(20 * varying, 0.01 * all));
}

/* What Hann's window makes of a wave of amplitude 1, this many bins away. */
static double leakage(double bins)
{
    if (fabs(bins) < 1e-6)
        return 1;
    if (fabs(fabs(bins) - 1) < 1e-6)
        return 0.5;
    return fabs(sin(M_PI * bins) / (M_PI * bins * (1 - bins * bins)));
}

/* A bin's amplitude, less what the peak's steady wave puts there. */
static double unexplained(const imaging_amplitudes *spectrum, const imaging_peak *peak, long x,
                          long y)
{
    const double wave = peak->amplitude * leakage((double)x - peak->at.fx * spectrum->size.width) *
                        leakage((double)y - peak->at.fy * spectrum->size.height);
    return fabs(imaging_amplitude_at(spectrum, x, y) - wave);
}

/* ---- Peaks ----------------------------------------------------------------------------------- */

bool imaging_is_summit(const imaging_amplitudes *spectrum, long x, long y, float height)
{
    /* Of two equal bins, the first counts, unless it is this one's mirror image. */
    const size_t own = imaging_amplitude_index(spectrum, x, y);
    for (long reach = 1; reach <= 2; reach++)
        for (long j = -reach; j <= reach; j++)
            for (long i = -reach; i <= reach; i++) {
                const size_t index = imaging_amplitude_index(spectrum, x + i, y + j);
                const float other = spectrum->values[index];
                const bool earlier = j < 0 ? x > 0 : j == 0 && i < 0;
                if (other > height || (other == height && earlier && index != own))
                    return false;
            }
    return true;
}

/* The median amplitude around a bin, or along its ray from the centre if that is more. Returns
 * early, with a rough figure, when that is well above `enough`. */
static double background(const imaging_amplitudes *spectrum, long x, long y, double enough)
{
    enum { REACH = 8, SIDE = 2 * REACH + 1, COUNT = SIDE * SIDE, RAY = 16, ROUGH = 16 };
    /* A large scan's peaks are many bins wide. */
    const double cycles = hypot((double)x, (double)y);
    const double side = fmin(spectrum->size.width, spectrum->size.height);
    const long stride = (long)fmax(1, fmin(side / 512, cycles / (4 * REACH)));
    int above = 0;
    for (int i = 0; i < ROUGH; i++)
        above += imaging_amplitude_at(spectrum, x + (i % 4 * 4 - 6) * stride,
                                      y + (i / 4 * 4 - 6) * stride) > 1.3 * enough;
    if (above > ROUGH * 2 / 3)
        return 1.3 * enough;

    float values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = imaging_amplitude_at(spectrum, x + (i % SIDE - REACH) * stride,
                                         y + (i / SIDE - REACH) * stride);
    const double around = median(values, COUNT);
    for (int i = 0; i < RAY; i++) {
        const long steps = (i % 2 ? 1L : -1L) * (3 + i / 2);
        const double scale = 1 + (double)(steps * stride) / cycles;
        values[i] =
            imaging_amplitude_at(spectrum, lround((double)x * scale), lround((double)y * scale));
    }
    qsort(values, RAY, sizeof *values, imaging_compare_floats);
    return fmax(around, (values[RAY / 2 - 1] + values[RAY / 2]) / 2);
}

/* Exact for a lone wave under Hann's window. */
static double between_bins(double before, double peak, double after)
{
    return 2 * (after - before) / (before + 2 * peak + after);
}

imaging_peak imaging_place_peak(const imaging_amplitudes *spectrum, long x, long y, double floor)
{
    const double height = imaging_amplitude_at(spectrum, x, y);
    const double dx = between_bins(imaging_amplitude_at(spectrum, x - 1, y), height,
                                   imaging_amplitude_at(spectrum, x + 1, y));
    const double dy = between_bins(imaging_amplitude_at(spectrum, x, y - 1), height,
                                   imaging_amplitude_at(spectrum, x, y + 1));
    return (imaging_peak){
        .at = {((double)x + dx) / spectrum->size.width, ((double)y + dy) / spectrum->size.height},
        .amplitude = height / (leakage(dx) * leakage(dy)),
        .prominence = pow(height / floor, 2)};
}

static imaging_peak describe(const imaging_amplitudes *spectrum, long x, long y, double floor)
{
    imaging_peak peak = imaging_place_peak(spectrum, x, y, floor);
    for (long j = -4; j <= 4; j++)
        for (long i = -4; i <= 4; i++)
            peak.impurity += pow(unexplained(spectrum, &peak, x + i, y + j) / peak.amplitude, 2);
    return peak;
}

/* Keeps the list in order. When it is full, the weakest falls off. */
static void insert(imaging_peaks *peaks, imaging_peak peak)
{
    size_t place = peaks->count;
    while (place > 0 && peaks->peak[place - 1].amplitude < peak.amplitude)
        place--;
    if (place == IMAGING_MAX_PEAKS)
        return;
    peaks->count = tf_min(peaks->count + 1, IMAGING_MAX_PEAKS);
    memmove(&peaks->peak[place + 1], &peaks->peak[place], (peaks->count - 1 - place) * sizeof peak);
    peaks->peak[place] = peak;
}

/* ---- Skirts ---------------------------------------------------------------------------------- */

/* The median power on a ring round a peak, without its steady wave. */
static double ring_power(const imaging_amplitudes *spectrum, const imaging_peak *centre,
                         double radius)
{
    enum { SAMPLES = 128 };
    float values[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        /* Scattered over some width, so that a small ring meets enough different bins. */
        const double angle = 2 * M_PI * i / SAMPLES, r = radius * (1 + 0.15 * sin(2.4 * i));
        values[i] = (float)unexplained(
            spectrum, centre, lround((centre->at.fx + r * cos(angle)) * spectrum->size.width),
            lround((centre->at.fy + r * sin(angle)) * spectrum->size.height));
    }
    return pow(median(values, SAMPLES), 2);
}

static const imaging_peak origin;

double imaging_radial_power(const imaging_amplitudes *spectrum, double frequency)
{
    return ring_power(spectrum, &origin, frequency);
}

/* The same ring, moved inwards and outwards: a scene's straight edges make ridges along rays. */
static double ridge_power(const imaging_amplitudes *spectrum, imaging_point at, double radius)
{
    const double f = frequency_of(at), step = fmin(fmax(0.15, 3 * radius / f), 0.5);
    const imaging_peak inner = {.at = {at.fx * (1 - step), at.fy * (1 - step)}};
    const imaging_peak outer = {.at = {at.fx * (1 + step), at.fy * (1 + step)}};
    return (ring_power(spectrum, &inner, radius) + ring_power(spectrum, &outer, radius)) / 2;
}

/* Where the skirt falls to the picture's own level, so that the two together have twice its power.
 * There the best linear filter has a gain of one half. */
static double skirt_radius(const imaging_amplitudes *spectrum, const imaging_peak *peak)
{
    enum { MOST_RINGS = 40 };
    const double growth = 1.25, f = frequency_of(peak->at);
    const double first = 3 / fmin(spectrum->size.width, spectrum->size.height);
    double power[MOST_RINGS], lowest = INFINITY;
    int count = 0;
    do {
        power[count] = ring_power(spectrum, peak, first * pow(growth, count));
        lowest = fmin(lowest, power[count++]);
    } while (count < MOST_RINGS && first * pow(growth, count) < 0.6 * f);
    /* Nothing 80 dB below a wave needs removing. */
    const double level = 2 * fmax(fmax(lowest, ring_power(spectrum, &origin, f)),
                                  1e-8 * peak->amplitude * peak->amplitude);
    if (power[0] <= fmax(1.25 * level, 2.5 * ridge_power(spectrum, peak->at, first)))
        return 0;
    int i = 1;
    while (i < count - 1 && power[i] > level)
        i++;
    const double beyond = fmax(power[i < count ? i : 0], level / 100);
    return first * pow(growth, i - 1 + log(power[i - 1] / level) / log(power[i - 1] / beyond));
}

bool imaging_has_skirt(const imaging_amplitudes *spectrum, imaging_point at)
{
    return skirt_radius(spectrum, &(imaging_peak){.at = at}) >
           fmax(0.05 * frequency_of(at), 5 / fmin(spectrum->size.width, spectrum->size.height));
}

bool imaging_highest_near(const imaging_amplitudes *spectrum, imaging_point at,
                          imaging_point *highest)
{
    enum { REACH = 4 };
    const double width = spectrum->size.width, height = spectrum->size.height;
    const long x = lround(at.fx * width), y = lround(at.fy * height);
    double most = -1;
    for (long j = y - REACH; j <= y + REACH; j++)
        for (long i = x - REACH; i <= x + REACH; i++)
            if (imaging_amplitude_at(spectrum, i, j) > most) {
                most = imaging_amplitude_at(spectrum, i, j);
                *highest = (imaging_point){remainder((double)i / width, 1),
                                           remainder((double)j / height, 1)};
            }
    return most > sqrt(visible_prominence) * background(spectrum, x, y, INFINITY);
}

double imaging_height_at(const imaging_amplitudes *spectrum, imaging_point at)
{
    const long x = lround(floor(at.fx * spectrum->size.width));
    const long y = lround(floor(at.fy * spectrum->size.height));
    float most = 0;
    for (int i = 0; i < 4; i++)
        most = fmaxf(most, imaging_amplitude_at(spectrum, x + i % 2, y + i / 2));
    return most;
}

double imaging_separation(imaging_point a, imaging_point b)
{
    return fmin(hypot(remainder(a.fx - b.fx, 1), remainder(a.fy - b.fy, 1)),
                hypot(remainder(a.fx + b.fx, 1), remainder(a.fy + b.fy, 1)));
}

/* Drops each peak that is only a bump on a stronger one's skirt, or its mirror image. */
static void measure_skirts(const imaging_amplitudes *spectrum, imaging_peaks *peaks)
{
    const double bin = 1 / fmax(spectrum->size.width, spectrum->size.height);
    size_t kept = 0;
    for (size_t i = 0; i < peaks->count; i++) {
        imaging_peak peak = peaks->peak[i];
        bool alone = true;
        for (size_t j = 0; alone && j < kept; j++)
            alone = imaging_separation(peak.at, peaks->peak[j].at) >
                    fmax(bin, peak.impurity > 0.3 ? peaks->peak[j].radius / 2 : 0);
        if (!alone)
            continue;
        peak.radius = skirt_radius(spectrum, &peak);
        peak.at = (imaging_point){remainder(peak.at.fx, 1), remainder(peak.at.fy, 1)};
        peaks->peak[kept++] = peak;
    }
    peaks->count = kept;
}

/* Marks the peak that is there already, or else adds this one. */
static void confirm(imaging_peaks *peaks, imaging_peak peak)
{
    for (imaging_peak *other = peaks->peak; other < peaks->peak + peaks->count; other++)
        if (imaging_separation(other->at, peak.at) < 2 * peaks->bin) {
            other->convincing = true;
            return;
        }
    peak.convincing = true;
    insert(peaks, peak);
}

int imaging_slow_columns(imaging_size size)
{
    /* With room for the background of a peak. */
    const double columns =
        IMAGING_SLOW * size.width + 16 * (1 + fmin(size.width, size.height) / 512);
    return (int)fmin(columns, imaging_half(size).width);
}

void imaging_add_slow_peaks(const imaging_amplitudes *flat, imaging_gain_at *gain, double rms,
                            double strength, imaging_peaks *peaks)
{
    const double width = flat->size.width, height = flat->size.height;
    const long across = lround(IMAGING_SLOW * width), down = lround(IMAGING_SLOW * height);
    const double least = visible_amplitude * rms / (strength * strength);
    for (long y = -down; y <= down; y++)
        for (long x = y < 0; x <= across; x++) {
            const float amplitude = imaging_amplitude_at(flat, x, y);
            const imaging_point at = {(double)x / width, (double)y / height};
            if (!(amplitude > 0.7 * least * gain(at)) ||
                !imaging_is_summit(flat, x, y, amplitude) ||
                hypot((double)x, (double)y) < least_cycles)
                continue;
            imaging_peak peak = describe(flat, x, y, background(flat, x, y, INFINITY));
            peak.amplitude /= gain(peak.at);
            if (frequency_of(peak.at) < IMAGING_SLOW && peak.prominence > visible_prominence &&
                peak.amplitude > least && peak.impurity < 2.5)
                confirm(peaks, peak);
        }
}

enum { STRIPS = 24 };

typedef struct searching {
    const imaging_amplitudes *spectrum;
    double strength, crowded, rms;
    imaging_peaks *strips; /* Each strip of rows has a list of its own. */
} searching;

static void consider(const searching *job, long x, long y, float amplitude, imaging_peaks *peaks)
{
    const imaging_amplitudes *spectrum = job->spectrum;
    /* Noise alone reaches 25 in a large picture, so strength lowers the thresholds towards that. */
    const double ease = 1 / (job->strength * job->strength);
    const double visible = 25 + (visible_prominence - 25) * ease;
    const double certain = fmax(visible, certain_prominence * ease * ease);
    const double f = hypot((double)x / spectrum->size.width, (double)y / spectrum->size.height);
    const double least_height =
        sqrt((f > job->crowded ? crowded_prominence : least_prominence) * fmax(ease, 1));
    const double floor =
        fmax(background(spectrum, x, y, amplitude / least_height), 1e-7 * job->rms);
    if (amplitude < least_height * floor)
        return;
    imaging_peak peak = describe(spectrum, x, y, floor);
    peak.convincing =
        peak.prominence >= certain ||
        (peak.prominence >= visible && peak.amplitude >= visible_amplitude * job->rms * ease);
    insert(peaks, peak);
}

static void search_strip(void *user, size_t strip)
{
    const searching *job = user;
    const imaging_amplitudes *spectrum = job->spectrum;
    const long height = spectrum->size.height, top = -(height - 1) / 2, columns = spectrum->columns;
    const long end = top + ((long)strip + 1) * height / STRIPS;
    const double least = least_amplitude * job->rms / job->strength;
    for (long y = top + (long)strip * height / STRIPS; y < end; y++) {
        const float *row = spectrum->values + imaging_amplitude_index(spectrum, 0, y);
        for (long x = y < 0; x < columns; x++)
            if (row[x] > least && imaging_is_summit(spectrum, x, y, row[x]) &&
                hypot((double)x, (double)y) >= least_cycles)
                consider(job, x, y, row[x], &job->strips[strip]);
    }
}

void imaging_find_peaks(imaging *gpu, const imaging_amplitudes *spectrum, double strength,
                        double crowded, imaging_peaks *peaks)
{
    peaks->count = 0;
    peaks->bin = 1 / fmin(spectrum->size.width, spectrum->size.height);
    imaging_peaks *strips = imaging_allocate(gpu, STRIPS, sizeof *strips);
    if (!strips)
        return;
    imaging_share(gpu, STRIPS, imaging_area(imaging_half(spectrum->size)) / STRIPS, search_strip,
                  &(searching){spectrum, strength, crowded, imaging_brightness(spectrum), strips});
    for (const imaging_peaks *strip = strips; strip < strips + STRIPS; strip++)
        for (size_t i = 0; i < strip->count; i++)
            insert(peaks, strip->peak[i]);
    free(strips);
    measure_skirts(spectrum, peaks);
}
