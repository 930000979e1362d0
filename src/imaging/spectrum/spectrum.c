/* Spectra as pictures, with automatic contrast, and as radial profiles. */
#include "imaging/pass.h"
#include "imaging/spectrum/analysis.h"

#include "accumulate.glsl.h"
#include "boundary.glsl.h"
#include "levels.glsl.h"
#include "pedestal.glsl.h"
#include "periodic.glsl.h"
#include "window.glsl.h"

#include <math.h>
#include <stdlib.h>

const char *const imaging_show_names[] = {"magnitude", "power", "phase", "real", "imag", NULL};
const char *const imaging_window_names[] = {"none", "hann", "periodic", NULL};

/* ---- Transforming ---------------------------------------------------------------------------- */

static imaging_plane apply_window(imaging *gpu, imaging_plane plane, imaging_plane sums,
                                  imaging_box box, double taper, texfft_format format,
                                  imaging_size size)
{
    const float corners[] = {box.left, box.top, box.right, box.bottom};
    return imaging_map(gpu, embedded_window_glsl, format, size,
                       UNIFORMS(U_PLANE("plane", plane), U_PLANE("sums", sums),
                                U_INT("centred", sums.name != 0), U_VEC4("box", 1, corners),
                                U_FLOAT("taper", taper)));
}

imaging_plane imaging_windowed_spectrum(imaging *gpu, imaging_plane plane, imaging_box box,
                                        double taper, bool centred, imaging_size size)
{
    imaging_plane sums = {0};
    if (centred) {
        const imaging_plane weighted =
            apply_window(gpu, plane, sums, box, taper, TEXFFT_RG32F, plane.size);
        sums = imaging_sum(gpu, weighted);
        imaging_give(gpu, weighted);
    }
    const imaging_plane windowed = apply_window(gpu, plane, sums, box, taper, TEXFFT_R32F, size);
    imaging_give(gpu, sums);
    return imaging_forward(gpu, windowed);
}

static imaging_plane hypotenuse(imaging *gpu, imaging_plane total, imaging_plane term)
{
    return imaging_map(
        gpu, embedded_accumulate_glsl, TEXFFT_R32F, term.size,
        UNIFORMS(U_PLANE("total", total), U_PLANE("term", term), U_INT("first", !total.name)));
}

imaging_plane imaging_accumulate(imaging *gpu, imaging_plane total, imaging_plane term)
{
    const imaging_plane next = hypotenuse(gpu, total, term);
    imaging_give(gpu, total);
    imaging_give(gpu, term);
    return next;
}

static imaging_plane periodic_spectrum(imaging *gpu, imaging_plane plane)
{
    const imaging_plane jumps =
        imaging_forward(gpu, imaging_map(gpu, embedded_boundary_glsl, TEXFFT_R32F, plane.size,
                                         UNIFORMS(U_PLANE("plane", plane))));
    const imaging_plane spectrum = imaging_forward(gpu, plane);
    return imaging_map(gpu, embedded_periodic_glsl, TEXFFT_RG32F, spectrum.size,
                       UNIFORMS(U_PLANE("spectrum", spectrum), U_PLANE("jumps", jumps),
                                U_SIZE("size", plane.size)));
}

/* ---- Contrast -------------------------------------------------------------------------------- */

int imaging_compare_floats(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

/* Of a bin's `parts` numbers: its real and imaginary parts, or its magnitude alone. */
static double power_at(const float *values, size_t parts, size_t index)
{
    const double first = values[parts * index], second = parts > 1 ? values[parts * index + 1] : 0;
    return first * first + second * second;
}

/* White is the strongest bin beside the mean. The logarithm starts just below the typical bin, so
 * the noise floor is a dark grey and nearly all levels go to what stands above it. */
static void choose_contrast(imaging_analysis *analysis, const float *values, size_t parts)
{
    enum { SAMPLES = 4093 };
    const size_t count = imaging_area(imaging_half(analysis->size));
    double strongest = 0;
    for (size_t i = 1; i < count; i++)
        strongest = fmax(strongest, power_at(values, parts, i));
    float sample[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        sample[i] = (float)sqrt(power_at(values, parts, i * count / SAMPLES));
    qsort(sample, SAMPLES, sizeof *sample, imaging_compare_floats);

    /* The rounding error of an even picture is not worth magnifying. */
    const double mean = sqrt(power_at(values, parts, 0));
    const double noise = analysis->pedestal != 0 ? 0 : 1e-6 * mean;
    analysis->white = sqrt(strongest) > noise ? sqrt(strongest) : mean > 0 ? mean : 1;
    analysis->knee = fmax(0.5 * sample[SAMPLES / 2], 1e-5 * analysis->white);
}

/* With no copy on the host, and no contrast yet. */
static imaging_analysis transform(imaging *gpu, const imaging_texture *source,
                                  imaging_window window)
{
    imaging_analysis analysis = {.size = source->size, .white = 1, .knee = 1};
    const imaging_plane plane = imaging_load_plain(gpu, source, IMAGING_LUMINANCE);
    if (window == IMAGING_WINDOW_HANN)
        analysis.plane = imaging_windowed_spectrum(gpu, plane, imaging_whole_box(plane.size),
                                                   IMAGING_HANN_TAPER, false, plane.size);
    else if (window == IMAGING_WINDOW_PERIODIC)
        analysis.plane = periodic_spectrum(gpu, plane);
    else
        analysis.plane = imaging_forward(gpu, plane);
    analysis.pedestal = -imaging_zero_level(source, IMAGING_LUMINANCE);
    if (analysis.pedestal != 0)
        imaging_replace(
            gpu, &analysis.plane,
            imaging_map(gpu, embedded_pedestal_glsl, TEXFFT_RG32F, analysis.plane.size,
                        UNIFORMS(U_PLANE("spectrum", analysis.plane), U_SIZE("size", plane.size),
                                 U_FLOAT("level", analysis.pedestal),
                                 U_INT("hann", window == IMAGING_WINDOW_HANN))));
    return analysis;
}

imaging_analysis imaging_analyse(imaging *gpu, const imaging_texture *source, imaging_window window)
{
    imaging_analysis analysis = transform(gpu, source, window);
    analysis.values = imaging_read(gpu, analysis.plane);
    if (analysis.values)
        choose_contrast(&analysis, analysis.values, 2);
    return analysis;
}

imaging_plane imaging_draw_levels(imaging *gpu, const imaging_analysis *analysis,
                                  const imaging_view *view, imaging_size size)
{
    return imaging_map(gpu, embedded_levels_glsl, TEXFFT_R32F, size,
                       UNIFORMS(U_PLANE("spectrum", analysis->plane),
                                U_SIZE("size", analysis->size), U_INT("show", view->show),
                                U_INT("linear", view->linear),
                                U_FLOAT("scale", exp2(view->exposure) / analysis->white),
                                U_FLOAT("knee", analysis->knee / analysis->white)));
}

/* ---- The command ----------------------------------------------------------------------------- */

/* Rings are one bin of the shorter side wide, so none is empty. */
static imaging_profile measure_profile(imaging *gpu, const imaging_analysis *analysis,
                                       const float *magnitudes, imaging_window window,
                                       double aspect)
{
    const int width = analysis->size.width, height = analysis->size.height;
    aspect = aspect > 0 ? aspect : 1;
    const double tall = height * aspect;
    const double side = height == 1 ? width : width == 1 ? tall : fmin(width, tall);
    /* The last ring is the largest that is whole. */
    const double across = width > 1 ? side : INFINITY, down = height > 1 ? side / aspect : INFINITY;
    const double rings = width * height > 1 ? fmin(across, down) / 2 : 0;
    imaging_profile profile = {aspect, (size_t)(rings + 1e-9) + 1, .step = 1 / side};
    profile.power = imaging_allocate(gpu, profile.count, sizeof *profile.power);
    double *bins = imaging_allocate(gpu, profile.count, sizeof *bins);
    for (int y = 0; bins && y < height; y++)
        for (int x = 0; 2 * x <= width; x++) {
            const double fx = (double)x / width,
                         fy = (double)(2 * y < height ? y : height - y) / tall;
            const double ring = floor(sqrt(fx * fx + fy * fy) * side + 0.5);
            const double copies = x == 0 || 2 * x == width ? 1 : 2;
            if (ring >= (double)profile.count)
                break;
            profile.power[(size_t)ring] +=
                copies * power_at(magnitudes, 1, imaging_bin_index(analysis->size, x, y, NULL));
            bins[(size_t)ring] += copies;
        }
    /* Hann's window keeps 3/8 of the power along each axis. */
    const double scale = (double)width * height * (window == IMAGING_WINDOW_HANN ? 9.0 / 64 : 1);
    for (size_t i = 0; bins && i < profile.count; i++)
        profile.power[i] /= fmax(bins[i], 1) * scale;
    free(bins);
    return profile;
}

static texfft_status show(imaging *gpu, const imaging_work *work, const imaging_view *view,
                          const imaging_picture *result, imaging_profile *profile)
{
    imaging_begin(gpu);
    const imaging_texture texture = imaging_upload_work(gpu, work);
    imaging_analysis analysis = transform(gpu, &texture, view->window);
    /* Magnitudes are all that the host needs, and take half the memory. */
    const imaging_plane plane = hypotenuse(gpu, (imaging_plane){0}, analysis.plane);
    float *magnitudes = imaging_read(gpu, plane);
    imaging_give(gpu, plane);
    if (magnitudes)
        choose_contrast(&analysis, magnitudes, 1);
    if (profile && magnitudes)
        *profile = measure_profile(gpu, &analysis, magnitudes, view->window, profile->aspect);
    free(magnitudes);
    if (result) {
        const imaging_size size = imaging_checked_size(gpu, result->width, result->height);
        imaging_download_plane(gpu, imaging_draw_levels(gpu, &analysis, view, size), result);
    }
    return imaging_end(gpu);
}

/* A filled gap has no fine detail, so all of that comes from the rest of the picture. */
static double share_seen(const imaging_work *work)
{
    const size_t count = imaging_pixels(&work->source) * work->source.channels;
    size_t missing = 0;
    for (size_t i = 0; work->missing && i < count; i++)
        missing += work->missing[i];
    return missing < count ? 1 - (double)missing / (double)count : 1;
}

static texfft_status scale_profile(imaging_profile *profile, double scale, double seen)
{
    for (size_t i = 0; i < profile->count; i++) {
        profile->power[i] = profile->power[i] * scale * scale / (i > 0 ? seen : 1);
        if (!isfinite(profile->power[i]))
            return TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, "the power overflows double precision");
    }
    return TEXFFT_OK;
}

texfft_status imaging_spectrum(imaging *gpu, const imaging_picture *source,
                               const imaging_view *view, const imaging_picture *result,
                               imaging_profile *profile)
{
    if (profile)
        *profile = (imaging_profile){.aspect = profile->aspect};
    imaging_work work;
    TF_TRY(imaging_normalise(&work, source, NULL, (imaging_needs){.pedestal = true}));
    const double seen = share_seen(&work);
    texfft_status status = imaging_denormalise(&work, show(gpu, &work, view, result, profile));
    if (profile && status == TEXFFT_OK)
        status = scale_profile(profile, work.units.scale, seen);
    if (profile && status != TEXFFT_OK) {
        free(profile->power);
        *profile = (imaging_profile){0};
    }
    return status;
}
