/* texfft mri: a picture from Cartesian k-space. */
#include "arrays/rearrange.h"
#include "files.h"
#include "pages.h"

static texfft_status read_kspace(const cli_session *session, cli_job *job)
{
    TF_TRY(cli_read_array(session, job->input, TEXFFT_SINGLE, false, &job->array));
    if (job->array.from_picture)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s: k-space is a .npy array, but this is a picture",
                       job->input);
    io_shape *shape = &job->array.shape;
    if (shape->rank > 3)
        *shape = cli_squeeze(shape);
    if (shape->rank < 2 || shape->rank > 3)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "%s: k-space has the shape (H, W) or (coils, H, W), not %s", job->input,
                       cli_shape_text(shape).text);
    return cli_about(job->input, io_array_set_complex(&job->array, true));
}

static texfft_status process(cli_session *session, void *memory, cli_job *job)
{
    cli_imaging *state = memory;
    TF_TRY(cli_open_imaging(session, state));
    const io_shape *shape = &job->array.shape;
    const size_t height = shape->size[shape->rank - 2], width = shape->size[shape->rank - 1];
    const size_t coils = shape->rank == 3 ? shape->size[0] : 1;

    /* Every coil is on the GPU before the picture returns, so it can take k-space's place. */
    void *data = job->array.data;
    const imaging_picture result = {width, height, 1, IMAGING_FLOAT32, .data = data};
    TF_TRY(imaging_mri(state->gpu, data, coils, !io_path_is_array(job->output), &result));
    cli_describe_plans(state, width, height, coils);
    io_array_shrink(&job->array, &(io_array){.shape = {2, {height, width}}});
    return TEXFFT_OK;
}

static const cli_task task = {
    .extension = "png",
    .summarises = true,
    .state_bytes = sizeof(cli_imaging),
    .read = read_kspace,
    .process = process,
    .release = cli_release_imaging,
};

const cli_command cli_mri = {
    .syntax =
        {
            .program = "texfft",
            .name = "mri",
            .operands = "KSPACE.npy OUT",
            .batch_operands = "KSPACE.npy... --out-dir DIR",
            .least_operands = 2,
            .most_operands = 2,
            .summary = "Reconstruct a picture from MRI k-space",
            .description = "Takes centred k-space of shape (H, W) or (coils, H, W), transforms it "
                           "back with the ortho norm, and combines the coils by their root sum of "
                           "squares. A picture is scaled to its peak, and a .npy file is not.",
            .examples = "texfft mri brain.npy brain.png",
            .groups = {args_write_flags, cli_batch_flags, cli_format_flags, args_read_flags,
                       args_common_flags},
        },
    .task = &task,
};
