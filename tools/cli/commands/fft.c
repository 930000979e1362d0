/* texfft fft: the forward transform of a picture or an array, as numbers. */
#include "arrays/transform.h"

static bool check(const cli_call *call, args_result *result)
{
    if (call->output && !io_path_is_array(call->output))
        return args_fail(result,
                         "fft writes complex numbers, so its output is a .npy file, not '%.80s'; "
                         "for a picture to look at, use 'texfft spectrum'",
                         call->output);
    return cli_check_transform_flags(&call->options, result);
}

static texfft_status read_signal(const cli_session *session, cli_job *job)
{
    const bool real = session->options->real.given;
    TF_TRY(cli_read_with_axes(session, job));
    if (real && job->array.is_complex)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s: --real needs real values, but these are complex",
                       job->input);
    return cli_about(job->input, io_array_set_complex(&job->array, !real));
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    io_array *array = &job->array;
    const cli_axes *axes = &job->axes;
    const bool real = session->options->real.given;
    const size_t width = array->shape.size[axes->at[axes->count - 1]];
    TF_TRY(cli_check_precision(session, job));
    TF_TRY(cli_transform(session, state, array, array->shape, axes,
                         real ? TEXFFT_REAL_TO_COMPLEX : TEXFFT_FORWARD));
    if (session->options->shift.given)
        cli_shift_spectrum(array, axes, real, true);
    if (real && width % 2 == 1)
        cli_note("%s: its halved axis is odd, so 'ifft --real' will need --width %zu", job->input,
                 width);
    return TEXFFT_OK;
}

static const cli_task task = {
    .extension = "npy",
    .state_bytes = sizeof(cli_transformer),
    .read = read_signal,
    .process = process,
    .release = cli_release_transformer,
};

const cli_command cli_fft = {
    .syntax =
        {
            .program = "texfft",
            .name = "fft",
            .operands = "IN OUT.npy",
            .batch_operands = "IN... --out-dir DIR",
            .least_operands = 2,
            .most_operands = 2,
            .summary = "Transform a picture or an array, as numpy.fft.fftn",
            .description = "Every length is transformed exactly, with no padding. As an array, a "
                           "grey picture is (H, W), a colour one (C, H, W), and a stack has its "
                           "pages first. Unsigned pixels of a PNG or TIFF are scaled to 0..1, "
                           "unless --values says counts. --real gives rfftn.",
            .examples = "texfft fft photo.png spectrum.npy\n"
                        "texfft fft volume.npy half.npy --real --axes 0,1,2 --norm ortho",
            .groups = {cli_transform_flags, cli_batch_flags, args_read_flags, args_common_flags},
        },
    .check = check,
    .task = &task,
};
