/* texfft convolve: convolution with a kernel of any size. */
#include "files.h"
#include "imaging/restore/restore.h"
#include "pages.h"

static texfft_status prepare(const cli_session *session, void *state)
{
    return cli_read_companion(session, state, session->call->companion, "kernel");
}

static bool is_picture(const io_picture *kernel)
{
    return !kernel->metadata.measured || !kernel->metadata.floating;
}

static texfft_status convolve_page(cli_imaging *state, const cli_page *page)
{
    const imaging_kernel kernel = {.weights = common_page(&state->companion, 0),
                                   .normalise = is_picture(&state->companion)};
    return imaging_convolve(state->gpu, &page->source, &kernel,
                            (imaging_edge)state->options->shared.edge.choice, &page->result);
}

/* Of a .npy kernel's weights, which are floats, as a mean over its channels. */
static double kernel_sum(const io_picture *kernel)
{
    const float *weights = kernel->data;
    double sum = 0;
    for (size_t i = 0; i < kernel->width * kernel->height * kernel->channels; i++)
        sum += weights[i];
    return sum / (double)kernel->channels;
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    TF_TRY(cli_map_pages(session, state, job, NULL, convolve_page));
    const io_picture *kernel = &((cli_imaging *)state)->companion;
    const double sum = is_picture(kernel) ? 1 : kernel_sum(kernel);
    if (job->picture.sample < IO_FLOAT32 && (sum > 1.01 || sum < 0.01))
        cli_note("%s: warning: the kernel sums to %.3g, and integer samples clip what falls "
                 "outside 0..1; a float TIFF or .npy keeps it",
                 job->output, sum);
    return TEXFFT_OK;
}

static const cli_task task = {
    .operands = CLI_IN_COMPANION_OUT,
    .state_bytes = sizeof(cli_imaging),
    .prepare = prepare,
    .read = cli_read_job_picture,
    .process = process,
    .release = cli_release_imaging,
};

const cli_command cli_convolve = {
    .syntax =
        {
            .program = "texfft",
            .name = "convolve",
            .operands = "IN KERNEL OUT",
            .batch_operands = "IN... KERNEL --out-dir DIR",
            .least_operands = 3,
            .most_operands = 3,
            .summary = "Convolve a picture with a kernel of any size",
            .description =
                "As scipy.ndimage.convolve: the result has the picture's size, and the "
                "kernel's centre is at half its size, rounded down. A kernel from a "
                "picture is scaled to sum 1, and one from a .npy file is taken as it is.",
            .examples = "texfft convolve photo.png hexagon.png bokeh.png\n"
                        "texfft convolve field.npy sobel.npy slope.npy --edge clamp",
            .groups = {args_edge_flags, args_write_flags, cli_batch_flags, cli_format_flags,
                       args_read_flags, args_common_flags},
        },
    .task = &task,
};
