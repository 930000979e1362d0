/* texfft ifft: the inverse transform, to an array or a picture. */
#include "arrays/rearrange.h"
#include "arrays/transform.h"

#include <string.h>

/* Far above what rounding leaves in the imaginary part of a real picture. */
static const double NOTABLE_SHARE = 1e-4;

static bool check(const cli_call *call, args_result *result)
{
    if (call->options.width.given && !call->options.real.given)
        return args_fail(result, "--width goes with --real");
    return cli_check_transform_flags(&call->options, result);
}

/* Finds the signal's length along the halved axis. As NumPy does, a width that does not fit the
 * spectrum crops it or extends it with zeros. */
static texfft_status fit_width(const cli_options *options, cli_job *job, int axis, size_t *width)
{
    const size_t stored = job->array.shape.size[axis];
    *width = options->width.given ? (size_t)options->width.number : 2 * (stored - 1);
    if (*width == 0)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the halved axis holds one value, so give --width 1");
    const size_t needed = *width / 2 + 1;
    if (needed == stored)
        return TEXFFT_OK;
    if (needed < stored && job->replaces)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "a width of %zu would crop the spectrum, so --replace is refused", *width);
    cli_note("%s: warning: the spectrum fits a width of %zu or %zu, so for %zu it is %s",
             job->input, 2 * stored - 2, 2 * stored - 1, *width,
             needed < stored ? "cropped" : "extended");
    return cli_resize_axis(&job->array, axis, needed);
}

/* The imaginary part's share of the energy. */
static double imaginary_share(const io_array *array)
{
    double real = 0, imaginary = 0;
    const size_t count = array->is_complex ? 2 * io_shape_count(&array->shape) : 0;
    for (size_t i = 0; i < count; i += 2) {
        real += cli_number_at(array, i) * cli_number_at(array, i);
        imaginary += cli_number_at(array, i + 1) * cli_number_at(array, i + 1);
    }
    return imaginary > 0 ? imaginary / (real + imaginary) : 0;
}

/* A picture takes the real part. One saved from Python has its channels last, and untransformed. */
static texfft_status make_pictorial(cli_job *job)
{
    io_array *array = &job->array;
    const cli_axes *axes = &job->axes;
    const double lost = imaginary_share(array);
    if (lost > NOTABLE_SHARE)
        cli_note("%s: warning: the imaginary part, %.2g%% of the energy, is dropped; if fft was "
                 "given --real or --shift, ifft needs them too",
                 job->output, 100 * lost);
    TF_TRY(io_array_set_complex(array, false));
    bool channels_last = io_array_may_be_colour(array);
    for (int i = 0; i < axes->count; i++)
        channels_last &= axes->at[i] != 2;
    if (channels_last)
        memcpy(array->names, "YXC", sizeof "YXC");
    return TEXFFT_OK;
}

static texfft_status read_spectrum(const cli_session *session, cli_job *job)
{
    TF_TRY(cli_read_with_axes(session, job));
    return cli_about(job->input, io_array_set_complex(&job->array, true));
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    const cli_options *options = session->options;
    io_array *array = &job->array;
    const cli_axes *axes = &job->axes;
    const bool real = options->real.given;
    if (options->shift.given)
        cli_shift_spectrum(array, axes, real, false);

    io_shape signal = array->shape;
    const int last = axes->at[axes->count - 1];
    if (real)
        TF_TRY(fit_width(options, job, last, &signal.size[last]));
    TF_TRY(cli_check_precision(session, job));
    TF_TRY(cli_transform(session, state, array, signal, axes,
                         real ? TEXFFT_COMPLEX_TO_REAL : TEXFFT_INVERSE));
    return io_path_is_array(job->output) ? TEXFFT_OK : make_pictorial(job);
}

static const cli_task task = {
    .extension = "npy",
    .state_bytes = sizeof(cli_transformer),
    .read = read_spectrum,
    .process = process,
    .release = cli_release_transformer,
};

static const args_flag flags[] = {
    {"width", CLI_OPTION(width), ARGS_INTEGER, .placeholder = "N", .least = 1, .most = 1e12,
     .help = "With --real, the signal's length along the last of the axes (default even)"},
    {0},
};

const cli_command cli_ifft = {
    .syntax =
        {
            .program = "texfft",
            .name = "ifft",
            .operands = "IN.npy OUT",
            .batch_operands = "IN.npy... --out-dir DIR",
            .least_operands = 2,
            .most_operands = 2,
            .summary = "Transform a spectrum back, as numpy.fft.ifftn",
            .description = "Give it the flags that fft was given. A picture gets the real part, "
                           "with 8 bits in PNG or JPEG and as floats in TIFF, unless --depth says "
                           "otherwise. --real gives irfftn.",
            .examples = "texfft ifft spectrum.npy photo.png\n"
                        "texfft ifft half.npy scan.png --real --width 451 --depth 16",
            .groups = {cli_transform_flags, flags, args_write_flags, cli_batch_flags,
                       cli_format_flags, args_read_flags, args_common_flags},
        },
    .check = check,
    .task = &task,
};
