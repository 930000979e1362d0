/* Chooses the working units of a picture, and converts to and from them. */
#include "imaging/values.h"

#include "base/pool.h"
#include "base/system.h"
#include "imaging/gaps.h"
#include "math/integer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Between these magnitudes, the square of a picture's sum and that of its rounding error are both
 * ordinary floats. */
static const double least_moderate = 0x1p-12, most_moderate = 0x1p24;

/* An operation with thresholds has its values scaled only as far as these. */
static const double least_level = 0x1p-60, most_level = 0x1p40;

/* A mean is a pedestal when it is this many times the standard deviation. */
static const double pedestal_height = 8;

/* Conversions go through this many doubles at a time, and so can work in place. */
enum { PIECE = 1024 };

/* ---- Samples --------------------------------------------------------------------------------- */

static bool is_float(const imaging_picture *picture)
{
    return picture->sample >= IMAGING_FLOAT32;
}

static size_t sample_count(const imaging_picture *picture)
{
    return imaging_pixels(picture) * picture->channels;
}

static double largest_code(const imaging_picture *picture)
{
    return picture->sample == IMAGING_UINT8    ? UINT8_MAX
           : picture->sample == IMAGING_UINT16 ? UINT16_MAX
                                               : 1;
}

/* What the largest code of a colour stands for. */
static double full_scale(const imaging_picture *picture)
{
    return picture->counts ? largest_code(picture) : 1;
}

/* The stored number that stands for 1. */
static double code_of_one(const imaging_picture *picture, size_t channel)
{
    return picture->counts && channel < imaging_colours(picture) ? 1 : largest_code(picture);
}

static void read_codes(const imaging_picture *picture, size_t first, size_t count, double *codes)
{
    const void *data = (const char *)picture->data + first * imaging_sample_bytes(picture->sample);
    float floats[PIECE];
    switch (picture->sample) {
    case IMAGING_UINT8:
        for (size_t i = 0; i < count; i++)
            codes[i] = ((const uint8_t *)data)[i];
        break;
    case IMAGING_UINT16:
        for (size_t i = 0; i < count; i++)
            codes[i] = ((const uint16_t *)data)[i];
        break;
    case IMAGING_FLOAT32:
        memcpy(floats, data, count * sizeof *floats);
        for (size_t i = 0; i < count; i++)
            codes[i] = floats[i];
        break;
    default:
        memcpy(codes, data, count * sizeof *codes);
    }
}

static double rounded(double code, double largest)
{
    return code > 0 ? (code < largest ? code : largest) + 0.5 : 0;
}

static void write_codes(const imaging_picture *picture, size_t first, size_t count,
                        const double *codes)
{
    void *data = (char *)picture->data + first * imaging_sample_bytes(picture->sample);
    float floats[PIECE];
    switch (picture->sample) {
    case IMAGING_UINT8:
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)data)[i] = (uint8_t)rounded(codes[i], UINT8_MAX);
        break;
    case IMAGING_UINT16:
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)data)[i] = (uint16_t)rounded(codes[i], UINT16_MAX);
        break;
    case IMAGING_FLOAT32:
        for (size_t i = 0; i < count; i++)
            floats[i] = (float)codes[i];
        memcpy(data, floats, count * sizeof *floats);
        break;
    default:
        memcpy(data, codes, count * sizeof *codes);
    }
}

/* Whole pixels, so that every piece starts at the first channel. */
static size_t piece_length(const imaging_picture *picture)
{
    return PIECE / picture->channels * picture->channels;
}

double imaging_value_at(const imaging_picture *picture, size_t index)
{
    double code;
    read_codes(picture, index, 1, &code);
    return is_float(picture) ? code : code / code_of_one(picture, index % picture->channels);
}

/* ---- Looking a picture over ------------------------------------------------------------------ */

/* The whole number that is ordered as a float is, from its bits; and the reverse. */
static int32_t ordered(int32_t bits)
{
    return bits ^ (bits < 0 ? INT32_MAX : 0);
}

static inline void widen_ends(const float *values, size_t count, int32_t ends[2])
{
    int32_t least = ends[0], most = ends[1];
    for (size_t i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        least = ordered(bits) < least ? ordered(bits) : least;
        most = ordered(bits) > most ? ordered(bits) : most;
    }
    ends[0] = least;
    ends[1] = most;
}

/* Each thread takes one part of the samples. */
enum { MOST_PARTS = 12, SAMPLES_IN_A_PART = 1 << 20 };
typedef struct scan {
    float *values, scale;
    size_t count, part;
    int32_t ends[MOST_PARTS][2];
} scan;

/* Loops of a constant length are the ones that compilers vectorise unasked. */
static void scan_part(void *user, size_t part)
{
    scan *job = user;
    const float scale = job->scale;
    const size_t first = tf_min(part * job->part, job->count);
    float *values = job->values + first;
    size_t left = tf_min(job->part, job->count - first);
    int32_t ends[] = {INT32_MAX, INT32_MIN};
    for (; left >= PIECE; left -= PIECE, values += PIECE) {
        if (scale != 1)
            for (size_t i = 0; i < PIECE; i++)
                values[i] *= scale;
        widen_ends(values, PIECE, ends);
    }
    for (size_t i = 0; scale != 1 && i < left; i++)
        values[i] *= scale;
    widen_ends(values, left, ends);
    memcpy(job->ends[part], ends, sizeof ends);
}

/* Of every sample of a picture of floats, which is first multiplied by `scale` in place unless that
 * is 1. An end is not finite if a sample is missing. */
static imaging_survey ends_of_floats(const imaging_picture *picture, float scale)
{
    const size_t count = sample_count(picture);
    if (count == 0)
        return (imaging_survey){0};
    const size_t parts = tf_min(tf_ceil_div(count, SAMPLES_IN_A_PART), MOST_PARTS);
    scan job = {picture->data, scale, count, .part = tf_ceil_div(count, parts)};
    tf_pool *pool = tf_pool_create((int)tf_min(parts, (size_t)tf_cores()) - 1);
    tf_pool_run(pool, parts, scan_part, &job);
    tf_pool_destroy(pool);
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (size_t i = 0; i < parts; i++) {
        least = job.ends[i][0] < least ? job.ends[i][0] : least;
        most = job.ends[i][1] > most ? job.ends[i][1] : most;
    }
    float ends[2];
    memcpy(ends, (int32_t[]){ordered(least), ordered(most)}, sizeof ends);
    return (imaging_survey){ends[0], ends[1], 0};
}

static bool is_finite(imaging_survey survey)
{
    return isfinite(survey.least) && isfinite(survey.most);
}

static imaging_survey survey_each(const imaging_picture *picture)
{
    const size_t total = sample_count(picture), colours = imaging_colours(picture);
    double least = INFINITY, most = -INFINITY, codes[PIECE];
    size_t missing = 0, channel = 0;
    for (size_t first = 0; first < total; first += PIECE) {
        const size_t count = tf_min(PIECE, total - first);
        read_codes(picture, first, count, codes);
        for (size_t i = 0; i < count; i++) {
            if (!isfinite(codes[i])) {
                missing++;
            } else if (channel < colours) {
                least = codes[i] < least ? codes[i] : least;
                most = codes[i] > most ? codes[i] : most;
            }
            channel = channel + 1 < picture->channels ? channel + 1 : 0;
        }
    }
    const double one = code_of_one(picture, 0);
    return least <= most ? (imaging_survey){least / one, most / one, missing}
                         : (imaging_survey){.missing = missing};
}

imaging_survey imaging_survey_of(const imaging_picture *picture)
{
    if (picture->sample == IMAGING_FLOAT32 && !picture->alpha) {
        const imaging_survey ends = ends_of_floats(picture, 1);
        if (is_finite(ends))
            return ends;
    }
    return survey_each(picture);
}

/* Integers need no looking at: none is missing, and their type bounds them. */
static imaging_survey rough_survey(const imaging_picture *picture)
{
    return is_float(picture) ? imaging_survey_of(picture)
                             : (imaging_survey){.most = full_scale(picture)};
}

/* ---- Choosing units -------------------------------------------------------------------------- */

/* Scaling by a power of two rounds nothing. Its inverse is finite too. */
static double power_of_two_near(double magnitude)
{
    return magnitude > 0 ? exp2(fmin(fmax(logb(magnitude), -1022), 1022)) : 1;
}

/* A channel of doubles' mean, if it dwarfs the rest, or else zero. A transform's error follows the
 * root mean square of its input, which taking off the mean makes least. */
static double pedestal_of(const imaging_picture *picture, size_t channel, double magnitude,
                          bool masks_black)
{
    const double scale = power_of_two_near(magnitude), inverse = 1 / scale;
    const double *values = picture->data;
    double count = 0, sum = 0, squares = 0;
    for (size_t i = channel, total = sample_count(picture); i < total; i += picture->channels)
        if (isfinite(values[i]) && !(masks_black && values[i] == 0)) {
            const double value = values[i] * inverse;
            count++;
            sum += value;
            squares += value * value;
        }
    const double mean = sum / fmax(count, 1), variance = squares / fmax(count, 1) - mean * mean;
    return mean * mean > pedestal_height * pedestal_height * variance ? mean * scale : 0;
}

static void choose_units(imaging_units *units, const imaging_picture *source, imaging_survey survey,
                         imaging_needs needs)
{
    *units = (imaging_units){.scale = full_scale(source)};
    if (!is_float(source))
        return;
    const double magnitude = fmax(-survey.least, survey.most);
    const bool ranged = needs.levels && source->white > source->black;
    const bool doubles = needs.pedestal && source->sample == IMAGING_FLOAT64 && !source->alpha;
    for (size_t channel = 0; channel < source->channels; channel++)
        units->offset[channel] = doubles
                                     ? pedestal_of(source, channel, magnitude, needs.masks_black)
                                 : ranged ? source->black
                                          : 0;
    double reach =
        0; /* Half the way from an offset to the farthest value, which cannot overflow. */
    for (size_t channel = 0; channel < source->channels; channel++) {
        const double middle = units->offset[channel] / 2;
        reach = fmax(reach, fmax(survey.most / 2 - middle, middle - survey.least / 2));
    }
    if (ranged)
        units->scale = source->white - source->black;
    else if (needs.levels && reach > 0)
        units->scale = power_of_two_near(reach / fmin(fmax(reach, least_level), most_level));
    else if (reach > most_moderate || reach < least_moderate)
        units->scale = power_of_two_near(reach);
}

static bool keeps_zero(const imaging_picture *picture, const imaging_units *units)
{
    bool kept = true;
    for (size_t channel = 0; channel < imaging_colours(picture); channel++)
        kept &= units->offset[channel] == 0;
    return kept;
}

/* Whether the picture's samples are working values already. */
static bool is_in_units(const imaging_picture *picture, const imaging_units *units)
{
    return picture->sample != IMAGING_FLOAT64 && units->scale == full_scale(picture) &&
           keeps_zero(picture, units);
}

/* ---- To working values ----------------------------------------------------------------------- */

static imaging_picture working_view(const imaging_picture *picture, imaging_sample sample,
                                    void *data)
{
    return (imaging_picture){.width = picture->width,
                             .height = picture->height,
                             .channels = picture->channels,
                             .sample = sample,
                             .alpha = picture->alpha,
                             .data = data,
                             .depth = picture->depth};
}

static texfft_status allocate(void **memory, size_t count, size_t size)
{
    *memory = malloc(tf_max(tf_multiply(count, size), 1));
    return *memory ? TEXFFT_OK : TF_OUT_OF_MEMORY();
}

/* Whether floats can be written over the result while the source is still being read. */
static bool can_lend(const imaging_picture *result, const imaging_picture *source)
{
    if (!result->data || !is_float(result) || sample_count(result) < sample_count(source))
        return false;
    const uintptr_t to = (uintptr_t)result->data, from = (uintptr_t)source->data;
    return to >= from + imaging_picture_bytes(source) ||
           to + imaging_picture_bytes(result) <= from || (to <= from && is_float(source));
}

static void narrow(const imaging_work *work, const imaging_picture *source)
{
    const size_t total = sample_count(source), channels = source->channels;
    double codes[PIECE];
    for (size_t first = 0; first < total; first += piece_length(source)) {
        const size_t count = tf_min(piece_length(source), total - first);
        read_codes(source, first, count, codes);
        for (size_t i = 0; work->missing && i < count; i++)
            work->missing[first + i] = (unsigned char)!isfinite(codes[i]);
        for (size_t channel = 0; channel < channels; channel++) {
            const bool colour = channel < imaging_colours(source);
            const double inverse = colour ? 1 / work->units.scale : 1;
            const double factor = inverse / code_of_one(source, channel);
            const double offset = colour ? work->units.offset[channel] * inverse : 0;
            for (size_t i = channel; i < count; i += channels)
                codes[i] = codes[i] * factor - offset;
        }
        write_codes(&work->source, first, count, codes);
    }
}

static texfft_status make_source(imaging_work *work, const imaging_picture *source, bool gaps,
                                 bool writable)
{
    work->source = working_view(source, source->sample, source->data);
    if (!gaps && !writable && is_in_units(source, &work->units))
        return TEXFFT_OK;
    const size_t count = sample_count(source);
    if (!can_lend(&work->target, source))
        TF_TRY(allocate(&work->source_copy, count, sizeof(float)));
    if (gaps && !(work->missing = malloc(count)))
        return TF_OUT_OF_MEMORY();
    work->source = working_view(source, IMAGING_FLOAT32,
                                work->source_copy ? work->source_copy : work->target.data);
    narrow(work, source);
    return gaps ? imaging_fill_gaps(&work->source, work->missing) : TEXFFT_OK;
}

/* The GPU rounds an integer result itself when no more than that is needed. */
static texfft_status make_result(imaging_work *work, bool rescales)
{
    const imaging_picture *target = &work->target;
    if (is_float(target)) {
        work->result = working_view(target, IMAGING_FLOAT32, target->data);
    } else if (!rescales && is_in_units(target, &work->units)) {
        work->result = working_view(target, target->sample, target->data);
    } else {
        TF_TRY(allocate(&work->result_copy, sample_count(target), sizeof(float)));
        work->result = working_view(target, IMAGING_FLOAT32, work->result_copy);
    }
    return TEXFFT_OK;
}

static texfft_status check(const imaging_picture *picture)
{
    if (picture->channels < 1 || picture->channels > IMAGING_MAX_CHANNELS)
        return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED,
                       "the picture has %zu channels, but 1 to %d can be filtered",
                       picture->channels, IMAGING_MAX_CHANNELS);
    if ((unsigned)picture->sample > IMAGING_FLOAT64)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the picture's sample type is unknown");
    return TEXFFT_OK;
}

/* Maps often mark missing data with one vast number, such as -3.4e38, and do not declare it. Its
 * rounding error alone would bury every real sample, wherever that lies. */
static texfft_status check_for_marker(const imaging_picture *picture, double magnitude)
{
    if (magnitude < 1e20)
        return TEXFFT_OK;
    size_t marked = 0;
    double marker = 0, rest = 0;
    for (size_t i = 0, count = sample_count(picture); i < count; i++) {
        const double value = imaging_value_at(picture, i);
        if (fabs(value) == magnitude) {
            marker = value;
            marked++;
        } else if (isfinite(value) && i % picture->channels < imaging_colours(picture)) {
            rest = fmax(rest, fabs(value));
        }
        if (rest > 1e-12 * magnitude)
            return TEXFFT_OK;
    }
    if (rest == 0)
        return TEXFFT_OK;
    return TF_FAIL(
        TEXFFT_ERROR_INVALID,
        "the value %.3g, in %zu sample%s, would overflow the range that single precision "
        "can hold beside the others; if it marks missing data, make it NaN",
        marker, marked, marked == 1 ? "" : "s");
}

texfft_status imaging_normalise(imaging_work *work, const imaging_picture *source,
                                const imaging_picture *result, imaging_needs needs)
{
    *work = (imaging_work){.target = result ? *result : (imaging_picture){0}};
    TF_TRY(check(source));
    TF_TRY(check(result ? result : source));
    const imaging_survey survey = rough_survey(source);
    TF_TRY(check_for_marker(source, fmax(-survey.least, survey.most)));
    if (needs.units)
        work->units = *needs.units;
    else
        choose_units(&work->units, source, survey, needs);
    texfft_status status = result ? make_result(work, needs.rescales) : TEXFFT_OK;
    if (status == TEXFFT_OK)
        status = make_source(work, source, survey.missing > 0, needs.writable);
    return status == TEXFFT_OK ? status : imaging_denormalise(work, status);
}

/* ---- And back -------------------------------------------------------------------------------- */

/* From the end, since doubles take the place of the floats that they are made from. False if a
 * value is too large for the result. */
static bool widen(const imaging_work *work, bool gaps)
{
    const imaging_picture *target = &work->target;
    const size_t total = sample_count(target), channels = target->channels;
    const size_t length = piece_length(target);
    const bool single = target->sample == IMAGING_FLOAT32;
    bool finite = true;
    double codes[PIECE];
    for (size_t piece = tf_ceil_div(total, length); piece-- > 0;) {
        const size_t first = piece * length, count = tf_min(length, total - first);
        read_codes(&work->result, first, count, codes);
        for (size_t channel = 0; channel < channels; channel++) {
            const bool colour = channel < imaging_colours(target);
            const double one = code_of_one(target, channel);
            const double factor = one * (colour ? work->units.scale : 1);
            const double offset = one * (colour ? work->units.offset[channel] : 0);
            for (size_t i = channel; i < count; i += channels) {
                codes[i] = codes[i] * factor + offset;
                finite &= single ? isfinite((float)codes[i]) != 0 : isfinite(codes[i]) != 0;
            }
        }
        for (size_t i = 0; gaps && i < count; i++)
            codes[i] = work->missing[first + i] ? NAN : codes[i];
        write_codes(target, first, count, codes);
    }
    return finite;
}

static texfft_status finish(const imaging_work *work)
{
    const imaging_picture *target = &work->target;
    const bool gaps = work->missing && target->keep_gaps && is_float(target);
    const bool as_it_is = !gaps && !work->result_copy && is_in_units(target, &work->units);
    if (!is_float(&work->result))
        return as_it_is ? TEXFFT_OK
                        : TF_FAIL(TEXFFT_ERROR_INVALID, "a rounded result cannot be rescaled");
    const double scale = work->units.scale;
    const bool simple = !gaps && target->sample == IMAGING_FLOAT32 && !target->alpha &&
                        keeps_zero(target, &work->units) && scale >= FLT_MIN && scale <= FLT_MAX;
    if (as_it_is || simple ? is_finite(ends_of_floats(target, (float)scale)) : widen(work, gaps))
        return TEXFFT_OK;
    return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "the result overflows %s precision",
                   target->sample == IMAGING_FLOAT64 ? "double" : "single");
}

texfft_status imaging_denormalise(imaging_work *work, texfft_status status)
{
    if (status == TEXFFT_OK && work->result.data)
        status = finish(work);
    free(work->source_copy);
    free(work->result_copy);
    free(work->missing);
    work->source_copy = work->result_copy = work->missing = NULL;
    return status;
}

texfft_status imaging_fill_missing(const imaging_picture *picture)
{
    if (rough_survey(picture).missing == 0)
        return TEXFFT_OK;
    imaging_work work;
    TF_TRY(imaging_normalise(&work, picture, NULL, (imaging_needs){.pedestal = true}));
    for (size_t i = 0; work.missing && i < sample_count(picture); i++)
        if (work.missing[i]) {
            const size_t channel = i % picture->channels;
            double value = ((const float *)work.source.data)[i];
            if (channel < imaging_colours(picture))
                value = work.units.offset[channel] + work.units.scale * value;
            write_codes(picture, i, 1, &value);
        }
    return imaging_denormalise(&work, TEXFFT_OK);
}
