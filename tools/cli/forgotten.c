/* Tells a kernel from a picture. A kernel is a spot of light on black. */
#include "forgotten.h"

#include "common/page.h"
#include "imaging/values.h"

#include <math.h>
#include <string.h>

/* Anything smaller may be a kernel whatever it shows. */
enum { LEAST_PICTURE_SIDE = 64 };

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

/* Where the light lies. */
typedef struct spot {
    double
        reach; /* Of the furthest lit sample from the centre, as a part of the way to the border. */
    double centre; /* The centre's brightness, as a part of the range. */
    bool scene;    /* It fills much of the frame, out to a corner. */
} spot;

static spot examine(const imaging_picture *picture)
{
    const size_t width = picture->width, height = picture->height, count = imaging_pixels(picture);
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, brightness(picture, i));
        most = fmax(most, brightness(picture, i));
    }
    if (!(most > least))
        return (spot){.centre = 1};
    const size_t middle = imaging_depth(picture) / 2 * height * width;
    const size_t corners[] = {0, width - 1, (height - 1) * width, height * width - 1};
    const double threshold = least + lit * (most - least);
    spot found = {.centre = (brightness(picture, middle + height / 2 * width + width / 2) - least) /
                            (most - least)};
    int lit_corners = 0;
    for (size_t i = 0; i < 4; i++)
        lit_corners += brightness(picture, middle + corners[i]) > threshold;
    size_t lit_pixels = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(brightness(picture, i) > threshold))
            continue;
        const size_t y = i / width % height, x = i % width;
        found.reach = fmax(found.reach, fmax(fabs((2 * (double)y + 1) / (double)height - 1),
                                             fabs((2 * (double)x + 1) / (double)width - 1)));
        lit_pixels++;
    }
    found.scene = lit_corners > 0 && 4 * lit_pixels > count;
    return found;
}

static bool same_extension(const char *a, const char *b)
{
    const char *first = strrchr(a, '.'), *second = strrchr(b, '.');
    return first && second && strcmp(first, second) == 0;
}

texfft_status cli_check_kernel_given(const cli_call *call, const io_picture *kernel,
                                     const char *role)
{
    if (!call->options.out_dir.given || kernel->width < LEAST_PICTURE_SIDE ||
        kernel->height < LEAST_PICTURE_SIDE)
        return TEXFFT_OK;
    /* An array among pictures, or the like, did not come from their pattern. */
    bool alike = !kernel->metadata.measured;
    for (size_t i = 0; i < call->input_count; i++)
        alike |= same_extension(call->inputs[i], call->companion);
    const imaging_picture weights = common_volume(kernel, 0);
    const spot found = alike ? examine(&weights) : (spot){0};
    return found.scene && found.centre < 0.99
               ? refuse(call, role, "is a picture that fills its frame")
               : TEXFFT_OK;
}

static double correlation(const imaging_picture *a, const imaging_picture *b)
{
    const double origin[] = {brightness(a, 0), brightness(b, 0)};
    double count = 0, sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (size_t i = 0; i < imaging_pixels(a); i++) {
        const double x = brightness(a, i) - origin[0], y = brightness(b, i) - origin[1];
        if (!isfinite(x + y))
            continue;
        count++;
        sum_a += x;
        sum_b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    return (count * ab - sum_a * sum_b) /
           sqrt((count * aa - sum_a * sum_a) * (count * bb - sum_b * sum_b));
}

/* A PSF is often stored at the pictures' size. Its light is then near the centre, or at least
 * brightest there, and it is no copy of them. */
texfft_status cli_check_kernel_beside(const cli_call *call, const io_picture *kernel,
                                      const io_picture *picture, const char *role)
{
    if (!call->options.out_dir.given || kernel->width != picture->width ||
        kernel->height != picture->height)
        return TEXFFT_OK;
    const imaging_picture weights = common_volume(kernel, 0);
    const spot found = examine(&weights);
    const imaging_picture first = common_pages(picture, 0, kernel->pages);
    const bool central = found.reach < 1.0 / 3 || (found.reach < 0.75 && found.centre > 0.9);
    return !central || (picture->pages >= kernel->pages && correlation(&weights, &first) > 0.9)
               ? refuse(call, role, "has their size and looks like one of them")
               : TEXFFT_OK;
}
