/* texfft convolve: convolution with a kernel of any size. */
#include "files.h"
#include "kernel.h"

static texfft_status prepare(const cli_session *session, void *state)
{
    return cli_read_kernel(session, state, "kernel");
}

static texfft_status convolve_page(cli_imaging *state, const cli_page *page)
{
    return imaging_convolve(state->gpu, &page->source, &((cli_convolving *)state)->kernel,
                            (imaging_edge)state->options->shared.edge.choice, &page->result);
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    TF_TRY(cli_map_with_kernel(session, state, job, convolve_page));
    const double sum = cli_kernel_sum(&((cli_convolving *)state)->kernel);
    if (job->picture.sample < IO_FLOAT32 && !job->picture.metadata.measured &&
        (sum > 1.01 || sum < 0.01))
        cli_note("%s: warning: the kernel sums to %.3g, and integer samples clip what falls "
                 "outside 0..1; a float TIFF or .npy keeps it",
                 job->output, sum);
    return TEXFFT_OK;
}

static const cli_task task = {
    .operands = CLI_IN_COMPANION_OUT,
    .state_bytes = sizeof(cli_convolving),
    .prepare = prepare,
    .read = cli_read_job_picture,
    .process = process,
    .release = cli_release_kernel,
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
            .summary = "Convolve a picture or volume with a kernel of any size",
            .description = "As scipy.ndimage.convolve: the result has the picture's size, and the "
                           "kernel's centre is at half its size, rounded down. Integers are "
                           "scaled to sum 1, and floats are taken as they are. A kernel with three "
                           "dimensions works on each volume. KERNEL may be gaussian:SIGMA or "
                           "gaussian:SZ,SY,SX, in pixels.",
            .examples = "texfft convolve photo.png hexagon.png bokeh.png\n"
                        "texfft convolve field.npy sobel.npy slope.npy --edge clamp\n"
                        "texfft convolve stack.tif gaussian:1,2,2 smooth.tif",
            .groups = {args_edge_flags, args_write_flags, cli_batch_flags, cli_format_flags,
                       args_read_flags, args_common_flags},
        },
    .check = cli_check_kernel,
    .task = &task,
};
