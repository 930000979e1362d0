/* Reads a kernel, and decides from its axes and the picture's whether it works on volumes. */
#include "kernel.h"

#include "files.h"
#include "forgotten.h"
#include "imaging/values.h"
#include "io/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char gaussian_prefix[] = "gaussian:";

/* ---- Gaussians ------------------------------------------------------------------------------- */

static bool is_gaussian(const char *word)
{
    return strncmp(word, gaussian_prefix, strlen(gaussian_prefix)) == 0;
}

/* One number serves y and x. Two are y and x, and three z, y and x. */
static bool parse_gaussian(const char *word, double sigma[3])
{
    const char *cursor = word + strlen(gaussian_prefix);
    int count = 0;
    sigma[0] = sigma[1] = sigma[2] = 0;
    for (char *end; count < 3; cursor = end + 1) {
        sigma[0] = sigma[1];
        sigma[1] = sigma[2];
        sigma[2] = strtod(cursor, &end);
        if (end == cursor || !(sigma[2] >= 0 && isfinite(sigma[2])) || (*end && *end != ','))
            return false;
        sigma[1] = ++count == 1 && !*end ? sigma[2] : sigma[1];
        if (!*end)
            return true;
    }
    return false;
}

bool cli_check_kernel(const cli_call *call, args_result *result)
{
    double sigma[3];
    return !is_gaussian(call->companion) || parse_gaussian(call->companion, sigma) ||
           args_fail(result,
                     "a Gaussian is gaussian:SIGMA, gaussian:SY,SX or gaussian:SZ,SY,SX, in "
                     "pixels, not '%.80s'",
                     call->companion);
}

/* ---- Files ----------------------------------------------------------------------------------- */

/* --layout names the kernel's axes too, if nothing else does and it has as many. */
static texfft_status read_file(const cli_session *session, const char *path, io_picture *kernel)
{
    const char *layout = session->options->shared.layout.text;
    const texfft_status status = cli_read_weights(session, path, NULL, kernel);
    if (!layout)
        return status;
    if (status != TEXFFT_OK)
        return cli_read_weights(session, path, layout, kernel);
    const io_axes axes = io_picture_axes(kernel);
    return axes.guessed && (size_t)axes.shape.rank == strlen(layout)
               ? cli_about(path, io_picture_set_layout(kernel, layout))
               : TEXFFT_OK;
}

texfft_status cli_read_kernel(const cli_session *session, cli_convolving *state, const char *role)
{
    const char *path = session->call->companion;
    io_picture *kernel = &state->imaging.companion;
    state->role = role;
    if (is_gaussian(path)) {
        parse_gaussian(path, state->kernel.sigma);
        return TEXFFT_OK;
    }
    TF_TRY(read_file(session, path, kernel));
    if (kernel->pages > io_slices(kernel))
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "%s: a %s is one picture or one volume, but this is a series of %zu", path,
                       role, kernel->pages / io_slices(kernel));
    if (io_picture_axes(kernel).shape.rank > 3) {
        TF_TRY(cli_about(path, io_require_known_channels(kernel)));
    } else if (io_require_known_channels(kernel) != TEXFFT_OK) {
        TF_TRY(io_picture_create(&state->slices, kernel));
        memcpy(state->slices.data, kernel->data, io_picture_bytes(kernel));
        TF_TRY(io_picture_set_layout(&state->slices, "ZYX"));
    }
    return cli_check_kernel_given(session->call, kernel, role);
}

/* A kernel of a few unnamed planes is a volume, unless the picture has that many colours. */
static texfft_status choose_file(const cli_convolving *state, const io_picture *picture,
                                 const io_picture **kernel)
{
    *kernel = &state->imaging.companion;
    const imaging_picture weights = common_page(*kernel, 0), page = common_page(picture, 0);
    const size_t planes = imaging_colours(&weights), colours = imaging_colours(&page);
    if (state->slices.data) {
        TF_TRY(io_require_known_channels(picture));
        if (planes != colours)
            *kernel = &state->slices;
        else if (io_slices(picture) > 1 && io_has_axis(&picture->metadata.axes, 'Z'))
            return TF_FAIL(TEXFFT_ERROR_INVALID,
                           "the %s's %zu planes may be channels or slices; save it with the "
                           "picture's axes, of length 1 where it has none, and give --layout",
                           state->role, planes);
    } else if (planes > 1 && planes != colours && (*kernel)->colour == IO_GREY) {
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the %s has %zu channels, but the picture has %zu",
                       state->role, planes, colours);
    }
    return TEXFFT_OK;
}

double cli_kernel_sum(const imaging_kernel *kernel)
{
    const imaging_picture *weights = &kernel->weights;
    if (kernel->normalise || !weights->data)
        return 1;
    double sum = 0;
    for (size_t i = 0; i < imaging_pixels(weights) * weights->channels; i++)
        sum += imaging_value_at(weights, i);
    return sum / (double)weights->channels;
}

/* Integers are scaled to sum 1, unless they are counts that cancel, as an edge detector's do. */
static imaging_kernel kernel_of(const io_picture *file)
{
    imaging_kernel kernel = {.weights = common_volume(file, 0)};
    kernel.normalise =
        !file->metadata.floating && (!file->metadata.measured || cli_kernel_sum(&kernel) != 0);
    return kernel;
}

texfft_status cli_map_with_kernel(cli_session *session, cli_convolving *state, cli_job *job,
                                  cli_page_function *function)
{
    const io_picture *picture = &job->picture;
    if (state->imaging.companion.data) {
        const io_picture *file;
        TF_TRY(choose_file(state, picture, &file));
        TF_TRY(cli_check_kernel_beside(session->call, file, picture, state->role));
        state->kernel = kernel_of(file);
    }
    if (!imaging_kernel_is_volume(&state->kernel))
        return cli_map_pages(session, &state->imaging, job, NULL, function);
    TF_TRY(io_require_known_channels(picture));
    if (io_slices(picture) == 1)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the %s %s is a volume, but %s", state->role,
                       session->call->companion,
                       picture->pages > 1 ? "these pages are frames; if they are slices, give "
                                            "--layout ZYX"
                                          : "this is one plane");
    return cli_map_volumes(session, &state->imaging, job, function);
}

void cli_release_kernel(void *state)
{
    io_picture_free(&((cli_convolving *)state)->slices);
    cli_release_imaging(state);
}
