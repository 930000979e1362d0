/* Convolution, its two inverses, and shifting, all through the library's convolution plans. */
#include "imaging/channels.h"
#include "imaging/pass.h"

#include "fill.glsl.h"
#include "kernel.glsl.h"
#include "lucy_ratio.glsl.h"
#include "lucy_update.glsl.h"
#include "outside.glsl.h"
#include "ramp.glsl.h"
#include "wiener.glsl.h"

#include <math.h>
#include <stdlib.h>

typedef struct convolving convolving;

/* One way of using a kernel. */
typedef struct method {
    int (*room)(int kernel_length); /* Along one axis, both sides together. */
    void (*prepare)(imaging *gpu, convolving *job, imaging_plane kernel);
    imaging_plane (*apply)(imaging *gpu, const convolving *job, imaging_plane picture);
    bool positive; /* Negative weights count as zero. */
} method;

struct convolving {
    const method *method;
    const imaging_picture *kernel;
    bool normalise;
    double balance;
    int iterations;
    imaging_texture source;
    imaging_placement placement;
    imaging_plane spectrum, flipped, coverage; /* Made from the kernel. */
};

/* ---- Kernels --------------------------------------------------------------------------------- */

static double sample_at(const imaging_picture *picture, size_t pixel, size_t channel)
{
    const size_t index = pixel * picture->channels + channel;
    if (picture->sample == IMAGING_UINT8)
        return ((const uint8_t *)picture->data)[index] / 255.0;
    if (picture->sample == IMAGING_UINT16)
        return ((const uint16_t *)picture->data)[index] / 65535.0;
    return ((const float *)picture->data)[index];
}

static bool is_per_channel(const convolving *job)
{
    const size_t colours = imaging_colours(job->kernel);
    return colours > 1 && colours == (size_t)imaging_texture_colours(&job->source);
}

/* The kernel's own channel if it has one, or else the mean of its colours. */
static double weight_at(const convolving *job, size_t pixel, size_t channel)
{
    const imaging_picture *kernel = job->kernel;
    const size_t colours = imaging_colours(kernel);
    double weight = 0;
    if (is_per_channel(job) && channel < colours)
        weight = sample_at(kernel, pixel, channel);
    else
        for (size_t i = 0; i < colours; i++)
            weight += sample_at(kernel, pixel, i) / (double)colours;
    if (colours < kernel->channels)
        weight *= sample_at(kernel, pixel, colours);
    return job->method->positive ? fmax(weight, 0) : weight;
}

/* Zero when the weights cancel. */
static double kernel_sum(const convolving *job, size_t channel)
{
    double sum = 0, size = 0;
    for (size_t i = 0; i < job->kernel->width * job->kernel->height; i++) {
        const double weight = weight_at(job, i, channel);
        sum += weight;
        size += fabs(weight);
    }
    return fabs(sum) > 1e-6 * size ? sum : 0;
}

static imaging_plane upload_kernel(imaging *gpu, const convolving *job, size_t channel)
{
    const imaging_size size = imaging_checked_size(gpu, job->kernel->width, job->kernel->height);
    const double sum = job->normalise ? kernel_sum(job, channel) : 1;
    if (sum == 0 && imaging_ok(gpu))
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_INVALID,
                                  "the kernel sums to zero, so it cannot be scaled to sum 1"));
    float *weights = imaging_allocate(gpu, imaging_area(size), sizeof *weights);
    for (size_t i = 0; weights && i < imaging_area(size); i++)
        weights[i] = (float)(weight_at(job, i, channel) / sum);
    const imaging_plane plane = imaging_take_filled(gpu, TEXFFT_R32F, size, weights);
    free(weights);
    return plane;
}

static imaging_plane kernel_spectrum(imaging *gpu, imaging_plane kernel, imaging_size size,
                                     bool flip)
{
    return imaging_forward(gpu,
                           imaging_map(gpu, embedded_kernel_glsl, TEXFFT_R32F, size,
                                       UNIFORMS(U_PLANE("kernel", kernel), U_INT("flip", flip))));
}

/* ---- Convolution ----------------------------------------------------------------------------- */

static int plain_room(int kernel_length)
{
    return kernel_length / 2 * 2;
}

static void plain_prepare(imaging *gpu, convolving *job, imaging_plane kernel)
{
    job->spectrum = kernel_spectrum(gpu, kernel, job->placement.size, false);
}

static imaging_plane plain_apply(imaging *gpu, const convolving *job, imaging_plane picture)
{
    return imaging_convolution(gpu, picture, job->spectrum);
}

/* ---- Wiener's filter ---------------------------------------------------------------------------
 * An inverse filter turns any pixel that was not blurred by the PSF into waves across the whole
 * picture, and no edge mode makes such pixels. So the margin is estimated first: restore, blur
 * again, and put the observed pixels back. Starting with a high balance settles the slow waves
 * before the fast ones. */

static int wiener_room(int kernel_length)
{
    return 2 * kernel_length + 32;
}

static imaging_plane wiener_filter(imaging *gpu, const convolving *job, imaging_plane picture,
                                   double balance, bool reblur)
{
    const imaging_plane filter =
        imaging_map(gpu, embedded_wiener_glsl, TEXFFT_RG32F, job->spectrum.size,
                    UNIFORMS(U_PLANE("transfer", job->spectrum), U_SIZE("size", picture.size),
                             U_FLOAT("balance", balance), U_INT("reblur", reblur)));
    const imaging_plane result = imaging_convolution(gpu, picture, filter);
    imaging_give(gpu, filter);
    return result;
}

static imaging_plane wiener_apply(imaging *gpu, const convolving *job, imaging_plane observed)
{
    enum { ROUNDS = 24 };
    if (job->placement.edge == IMAGING_EDGE_WRAP)
        return wiener_filter(gpu, job, observed, job->balance, false);
    const double first = fmax(job->balance, 1), last = fmax(job->balance, 1e-6);
    imaging_plane extended = {0}, previous = {0};
    for (int i = 0; i < ROUNDS; i++) {
        const double balance = first * pow(last / first, i / (ROUNDS - 1.0));
        const imaging_plane latest =
            wiener_filter(gpu, job, i ? extended : observed, balance, true);
        imaging_replace(
            gpu, &extended,
            imaging_map(gpu, embedded_outside_glsl, TEXFFT_R32F, observed.size,
                        UNIFORMS(U_PLANE("observed", observed), U_PLANE("latest", latest),
                                 U_PLANE("previous", i ? previous : latest),
                                 U_SIZE("size", job->source.size),
                                 U_FLOAT("momentum", i < ROUNDS - 1 ? 0.75 : 0))));
        imaging_replace(gpu, &previous, latest);
    }
    imaging_give(gpu, previous);
    imaging_replace(gpu, &extended, wiener_filter(gpu, job, extended, job->balance, false));
    return extended;
}

/* ---- Richardson-Lucy ---------------------------------------------------------------------------
 * Light from beyond the border falls into the picture. So the scene is estimated in a margin too,
 * and compared with the picture only where there is one (Bertero and Boccacci's method). The edge
 * mode supplies no more than the margin's first guess, so a wrong one causes no ringing. */

static int lucy_room(int kernel_length)
{
    return 2 * plain_room(kernel_length);
}

static imaging_plane fill(imaging *gpu, const convolving *job, imaging_plane level)
{
    return imaging_map(gpu, embedded_fill_glsl, TEXFFT_R32F, job->placement.size,
                       UNIFORMS(U_PLANE("level", level), U_SIZE("size", job->source.size)));
}

static void lucy_prepare(imaging *gpu, convolving *job, imaging_plane kernel)
{
    const imaging_size size = job->placement.size;
    job->spectrum = kernel_spectrum(gpu, kernel, size, false);
    job->flipped = kernel_spectrum(gpu, kernel, size, true);
    const imaging_plane one =
        imaging_take_filled(gpu, TEXFFT_R32F, (imaging_size){1, 1}, &(float){1});
    const imaging_plane seen = fill(gpu, job, one);
    job->coverage = imaging_convolution(gpu, seen, job->flipped);
    imaging_give(gpu, one);
    imaging_give(gpu, seen);
}

static imaging_plane lucy_apply(imaging *gpu, const convolving *job, imaging_plane observed)
{
    const imaging_size size = observed.size;
    const bool alone = job->placement.edge == IMAGING_EDGE_ZERO;
    const imaging_size extent = alone ? job->source.size : size;
    const imaging_plane brightest = imaging_largest(gpu, observed);
    /* The start is an even grey. Where that fills the margin too, its first iteration is one
     * convolution. */
    imaging_plane estimate =
        alone ? fill(gpu, job, brightest) : imaging_convolution(gpu, observed, job->flipped);
    for (int i = !alone; i < job->iterations && imaging_ok(gpu); i++) {
        const imaging_plane predicted = imaging_convolution(gpu, estimate, job->spectrum);
        const imaging_plane ratio = imaging_map(
            gpu, embedded_lucy_ratio_glsl, TEXFFT_R32F, size,
            UNIFORMS(U_PLANE("observed", observed), U_PLANE("predicted", predicted),
                     U_PLANE("brightest", brightest), U_SIZE("size", job->source.size)));
        imaging_give(gpu, predicted);
        const imaging_plane correction = imaging_convolution(gpu, ratio, job->flipped);
        imaging_give(gpu, ratio);
        const imaging_plane previous = estimate;
        estimate =
            imaging_map(gpu, embedded_lucy_update_glsl, TEXFFT_R32F, size,
                        UNIFORMS(U_PLANE("estimate", previous), U_PLANE("correction", correction),
                                 U_PLANE("coverage", job->coverage), U_SIZE("extent", extent)));
        imaging_give(gpu, previous);
        imaging_give(gpu, correction);
        gpu->device->gl.Flush(); /* Short batches of work keep a driver's watchdog content. */
    }
    imaging_give(gpu, brightest);
    return estimate;
}

/* ---- Whole pictures -------------------------------------------------------------------------- */

static imaging_filtered convolve_channel(imaging *gpu, void *user, int channel)
{
    convolving *job = user;
    if (job->kernel && (!job->spectrum.name || is_per_channel(job))) {
        imaging_give(gpu, job->spectrum);
        imaging_give(gpu, job->flipped);
        imaging_give(gpu, job->coverage);
        const imaging_plane kernel = upload_kernel(gpu, job, (size_t)channel);
        job->method->prepare(gpu, job, kernel);
        imaging_give(gpu, kernel);
    }
    const imaging_plane picture = imaging_load(gpu, &job->source, channel, job->placement);
    if (!job->spectrum.name)
        return (imaging_filtered){.plane = picture};
    const imaging_filtered result = {.plane = job->method->apply(gpu, job, picture)};
    imaging_give(gpu, picture);
    return result;
}

static texfft_status run(imaging *gpu, convolving *job, const imaging_picture *source,
                         imaging_edge edge, const imaging_picture *result)
{
    imaging_begin(gpu);
    job->source = imaging_upload_subject(gpu, source);
    const imaging_size size = job->source.size;
    const imaging_size kernel = imaging_checked_size(gpu, job->kernel->width, job->kernel->height);
    const imaging_size room = {job->method->room(kernel.width), job->method->room(kernel.height)};
    job->placement = (imaging_placement){
        .size = edge == IMAGING_EDGE_WRAP ? size : imaging_padded_size(gpu, size, room),
        .edge = edge};
    imaging_expect(gpu, result, size, job->source.channels);
    const imaging_texture target = imaging_texture_like(gpu, result);
    const bool averages = job->normalise || fabs(kernel_sum(job, SIZE_MAX) - 1) < 1e-3;
    imaging_each_channel(gpu, &job->source, averages ? IMAGING_AVERAGES : IMAGING_SCALES,
                         convolve_channel, job, &target);
    imaging_download(gpu, &target, result);
    return imaging_end(gpu);
}

static const method plain = {plain_room, plain_prepare, plain_apply, false};
static const method wiener = {wiener_room, plain_prepare, wiener_apply, false};
static const method lucy = {lucy_room, lucy_prepare, lucy_apply, true};

texfft_status imaging_convolve(imaging *gpu, const imaging_picture *source,
                               const imaging_picture *kernel, bool normalise, imaging_edge edge,
                               const imaging_picture *result)
{
    convolving job = {.method = &plain, .kernel = kernel, .normalise = normalise};
    return run(gpu, &job, source, edge, result);
}

texfft_status imaging_wiener(imaging *gpu, const imaging_picture *source,
                             const imaging_picture *psf, double balance, imaging_edge edge,
                             const imaging_picture *result)
{
    if (!(balance >= 0 && balance <= 1e30))
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the balance is %g, but must be from 0 to 1e30",
                       balance);
    convolving job = {.method = &wiener, .kernel = psf, .normalise = true, .balance = balance};
    return run(gpu, &job, source, edge, result);
}

texfft_status imaging_lucy(imaging *gpu, const imaging_picture *source, const imaging_picture *psf,
                           int iterations, imaging_edge edge, const imaging_picture *result)
{
    if (iterations < 1)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "there must be at least one iteration");
    convolving job = {.method = &lucy, .kernel = psf, .normalise = true, .iterations = iterations};
    return run(gpu, &job, source, edge, result);
}

/* Whole pixels are moved while loading, and only the fraction by a transform. */
texfft_status imaging_shift(imaging *gpu, const imaging_picture *source, double dy, double dx,
                            imaging_edge edge, const imaging_picture *result)
{
    if (!(fabs(dx) <= 1e6 && fabs(dy) <= 1e6))
        return TF_FAIL(TEXFFT_ERROR_INVALID, "a shift is at most a million pixels");
    imaging_begin(gpu);
    convolving job = {.method = &plain, .source = imaging_upload_subject(gpu, source)};
    const imaging_texture target = imaging_texture_like(gpu, result);
    imaging_expect(gpu, result, target.size, job.source.channels);
    const bool periodic =
        edge == IMAGING_EDGE_WRAP && imaging_same_size(target.size, job.source.size);
    const imaging_size room = {256, 256};
    job.placement = (imaging_placement){
        .size = periodic ? target.size : imaging_padded_size(gpu, target.size, room),
        .frame = target.size,
        .origin = {(int)-round(dx), (int)-round(dy)},
        .edge = edge};
    if (dx != round(dx) || dy != round(dy))
        job.spectrum =
            imaging_map(gpu, embedded_ramp_glsl, TEXFFT_RG32F, imaging_half(job.placement.size),
                        UNIFORMS(U_SIZE("size", job.placement.size),
                                 U_VEC2("shift", dx - round(dx), dy - round(dy))));
    imaging_each_channel(gpu, &job.source, IMAGING_AVERAGES, convolve_channel, &job, &target);
    imaging_download(gpu, &target, result);
    return imaging_end(gpu);
}
