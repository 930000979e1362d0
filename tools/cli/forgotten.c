/* Tells a kernel from a picture. A kernel is a spot of light on black. */
#include "forgotten.h"

#include "common/page.h"
#include "imaging/values.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Anything smaller than the first may be a kernel whatever it shows. Below the last, so may
 * whatever is symmetric, or grey and rough, as many a designed filter is. */
enum { LEAST_SIDE = 8, LEAST_FIELD_SIDE = 24, LARGE_SIDE = 64 };

/* Fewer separate spots may be one PSF's lobes or ghosts. */
enum { LEAST_STARS = 4 };

/* Above the darkest sample, as a part of the range. */
static const double lit = 0.1;

static texfft_status refuse(const cli_call *call, const char *role, const char *why)
{
    return TF_FAIL(TEXFFT_ERROR_INVALID,
                   "%s comes last, so it would be the %s, but it %s; name the %s after the "
                   "pictures, or run them one at a time if you mean this",
                   call->companion, role, why, role);
}

static double brightness(const imaging_picture *picture, size_t pixel)
{
    const size_t colours = imaging_colours(picture), first = pixel * picture->channels;
    double most = -INFINITY;
    for (size_t channel = 0; channel < colours; channel++)
        most = fmax(most, imaging_value_at(picture, first + channel));
    return colours < picture->channels ? most * imaging_value_at(picture, first + colours) : most;
}

/* ---- Measures of one plane ------------------------------------------------------------------- */

static size_t area_of(const imaging_picture *plane)
{
    return plane->width * plane->height;
}

/* From 0 at the centre to nearly 1 at the border. */
static double reach_of(const imaging_picture *plane, size_t pixel)
{
    const size_t y = pixel / plane->width % plane->height, x = pixel % plane->width;
    return fmax(fabs((2 * (double)y + 1) / (double)plane->height - 1),
                fabs((2 * (double)x + 1) / (double)plane->width - 1));
}

/* Of pixel i of `a` with pixel first + step * i of `b`. */
static double correlation(const imaging_picture *a, const imaging_picture *b, size_t count,
                          size_t first, ptrdiff_t step)
{
    const double origin[] = {brightness(a, 0), brightness(b, 0)};
    double pairs = 0, sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (size_t i = 0; i < count; i++) {
        const double x = brightness(a, i) - origin[0];
        const double y = brightness(b, first + (size_t)step * i) - origin[1];
        if (!isfinite(x + y))
            continue;
        pairs++;
        sum_a += x;
        sum_b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    return (pairs * ab - sum_a * sum_b) /
           sqrt((pairs * aa - sum_a * sum_a) * (pairs * bb - sum_b * sum_b));
}

/* Under half a turn, evenly or oddly. The centre of an even side is taken either way. */
static bool is_symmetric(const imaging_picture *kernel)
{
    const size_t count = imaging_pixels(kernel);
    const size_t off = (kernel->height % 2 ? 0 : kernel->width) + (kernel->width % 2 ? 0 : 1);
    imaging_picture rest = *kernel;
    rest.data =
        (char *)kernel->data + off * kernel->channels * imaging_sample_bytes(kernel->sample);
    return fabs(correlation(kernel, kernel, count, count - 1, -1)) > 0.95 ||
           fabs(correlation(&rest, kernel, count - off, count - 1, -1)) > 0.95;
}

static bool is_smooth(const imaging_picture *kernel)
{
    return correlation(kernel, kernel, imaging_pixels(kernel) - 1, 1, 1) > 0.5;
}

/* Where the light lies. */
typedef struct spot {
    double reach;  /* Of the furthest lit sample. */
    double centre; /* The centre's brightness, as a part of the range. */
    size_t peak;   /* The brightest pixel. */
    bool scene; /* It fills much of the frame, out to a corner, and is not brightest at the centre.
                 */
} spot;

static spot examine(const imaging_picture *picture)
{
    const size_t width = picture->width, height = picture->height, count = imaging_pixels(picture);
    double least = INFINITY, most = -INFINITY;
    spot found = {.centre = 1};
    for (size_t i = 0; i < count; i++) {
        const double value = brightness(picture, i);
        found.peak = value > most ? i : found.peak;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    if (!(most > least))
        return found;
    const size_t middle = imaging_depth(picture) / 2 * height * width;
    const size_t corners[] = {0, width - 1, (height - 1) * width, height * width - 1};
    const double threshold = least + lit * (most - least);
    found.centre =
        (brightness(picture, middle + height / 2 * width + width / 2) - least) / (most - least);
    /* A filter with negative weights fades to zero, and not to its least value. */
    int lit_corners = 0;
    for (size_t i = 0; i < 4; i++) {
        const double corner = brightness(picture, middle + corners[i]);
        lit_corners += corner > threshold && fabs(corner) > lit * (most - least);
    }
    size_t lit_pixels = 0;
    for (size_t i = 0; i < count; i++)
        if (brightness(picture, i) > threshold) {
            found.reach = fmax(found.reach, reach_of(picture, i));
            lit_pixels++;
        }
    found.scene = lit_corners > 0 && 4 * lit_pixels > count && found.centre < 0.99;
    return found;
}

/* ---- Fields of stars, beads or cells --------------------------------------------------------- */

static int compare(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* What stands clear of the sky and its noise. The darker half of a sample gives both, since a
 * crowded field has stars in the other. */
static double detection_level(const imaging_picture *plane, double peak)
{
    double values[2048];
    const size_t count = tf_min(area_of(plane), TF_COUNT(values));
    for (size_t i = 0; i < count; i++)
        values[i] = brightness(plane, (2 * i + 1) * area_of(plane) / (2 * count));
    qsort(values, count, sizeof *values, compare);
    const double sky = values[count / 2], deviation = sky - values[count / 6];
    return sky + fmax(6 * deviation, 0.003 * (peak - sky));
}

/* The separate spots less their holes, which is Euler's number. Each spot has one more top left
 * corner than it has corners where two of its branches join. */
static ptrdiff_t count_spots(const imaging_picture *plane, double level)
{
    const size_t width = plane->width;
    ptrdiff_t spots = 0;
    for (size_t y = 0; y < plane->height; y++) {
        bool left = false, above_left = false;
        for (size_t x = 0; x <= width; x++) {
            const bool here = x < width && brightness(plane, y * width + x) > level;
            const bool above = x < width && y > 0 && brightness(plane, (y - 1) * width + x) > level;
            spots += (here && !left && !above && !above_left) - (!here && left && above);
            left = here;
            above_left = above;
        }
    }
    return spots;
}

/* A measured PSF may have hot pixels or faint neighbours, but its own star is at its centre, or at
 * least has nearly all of the light in the middle. A volume is judged by its brightest plane. */
static bool is_field(const imaging_picture *kernel, spot found)
{
    imaging_picture plane = *kernel;
    plane.depth = 1;
    plane.data =
        (char *)kernel->data + found.peak / area_of(kernel) * imaging_picture_bytes(&plane);
    const double level = detection_level(&plane, brightness(kernel, found.peak));
    double light = 0, middle = 0;
    for (size_t i = 0; i < area_of(&plane); i++) {
        const double value = fmax(brightness(&plane, i) - level, 0);
        light += value;
        middle += reach_of(&plane, i) < 0.5 ? value : 0;
    }
    const double share = reach_of(kernel, found.peak) < 0.1 ? 0.5 : 0.9;
    return middle < share * light && count_spots(&plane, level) >= LEAST_STARS;
}

/* ---- The two checks -------------------------------------------------------------------------- */

static bool same_extension(const char *a, const char *b)
{
    const char *first = strrchr(a, '.'), *second = strrchr(b, '.');
    return first && second && strcmp(first, second) == 0;
}

/* An array among pictures, or the like, did not come from their pattern. */
static bool may_be_picture(const cli_call *call, const io_picture *kernel)
{
    bool alike = !kernel->metadata.measured;
    for (size_t i = 0; i < call->input_count; i++)
        alike |= same_extension(call->inputs[i], call->companion);
    return alike && tf_min(kernel->width, kernel->height) >= LEAST_SIDE;
}

texfft_status cli_check_kernel_given(const cli_call *call, const io_picture *kernel,
                                     const char *role)
{
    if (!call->options.out_dir.given || !may_be_picture(call, kernel))
        return TEXFFT_OK;
    const imaging_picture weights = common_volume(kernel, 0);
    const size_t side = tf_min(kernel->width, kernel->height);
    const spot found = examine(&weights);
    const bool coloured = kernel->colour != IO_GREY && !kernel->metadata.measured;
    if (found.scene &&
        (side >= LARGE_SIDE || ((coloured || is_smooth(&weights)) && !is_symmetric(&weights))))
        return refuse(call, role, "is a picture that fills its frame");
    if (side >= LEAST_FIELD_SIDE && is_field(&weights, found) && !is_symmetric(&weights))
        return refuse(call, role, "is a field of many separate spots");
    return TEXFFT_OK;
}

/* A PSF is often stored at the pictures' size. Its light is then near the centre, or at least
 * brightest there, and it is no copy of them. */
static bool is_one_of_them(const io_picture *kernel, const io_picture *picture)
{
    const imaging_picture weights = common_volume(kernel, 0);
    const imaging_picture first = common_pages(picture, 0, kernel->pages);
    const spot found = examine(&weights);
    const bool central = found.reach < 1.0 / 3 || (found.reach < 0.75 && found.centre > 0.9);
    return !central || (picture->pages >= kernel->pages &&
                        correlation(&weights, &first, imaging_pixels(&weights), 0, 1) > 0.9);
}

texfft_status cli_check_kernel_beside(const cli_call *call, const io_picture *kernel,
                                      const io_picture *picture, const char *role)
{
    if (!call->options.out_dir.given)
        return TEXFFT_OK;
    if (kernel->width == picture->width && kernel->height == picture->height)
        return is_one_of_them(kernel, picture)
                   ? refuse(call, role, "has their size and looks like one of them")
                   : TEXFFT_OK;
    const imaging_picture weights = common_volume(kernel, 0);
    return may_be_picture(call, kernel) &&
                   2 * area_of(&weights) >= picture->width * picture->height &&
                   examine(&weights).scene && !is_symmetric(&weights)
               ? refuse(call, role, "is about their size and fills its frame")
               : TEXFFT_OK;
}
