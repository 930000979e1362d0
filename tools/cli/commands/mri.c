/* texfft mri: a picture or a stack of slices from Cartesian k-space. */
#include "common/kspace.h"
#include "files.h"
#include "imaging/values.h"
#include "pages.h"

/* The layout is applied here, since it leaves out an axis of pairs. */
static texfft_status read_kspace(const cli_session *session, cli_job *job)
{
    cli_options options = *session->options;
    options.shared.layout = (args_value){0};
    const cli_session unnamed = {.call = session->call, .options = &options};
    TF_TRY(cli_read_array(&unnamed, job->input, TEXFFT_SINGLE, false, &job->array));
    return cli_about(job->input,
                     common_arrange_kspace(&job->array, session->options->shared.layout.text));
}

static void scale_to_peak(float *values, size_t count)
{
    const imaging_picture all = {count, 1, 1, IMAGING_FLOAT32, .data = values};
    const float peak = (float)imaging_survey_of(&all).most;
    for (size_t i = 0; peak > 0 && i < count; i++)
        values[i] /= peak;
}

static texfft_status process(cli_session *session, void *memory, cli_job *job)
{
    cli_imaging *state = memory;
    TF_TRY(cli_open_imaging(session, state));
    const io_array *kspace = &job->array;
    io_array stack = {0};
    const size_t coils = common_kspace_coils(kspace);
    for (int axis = 0; axis < kspace->shape.rank; axis++) {
        if (kspace->names[axis] == 'C')
            continue;
        stack.names[stack.shape.rank] = kspace->names[axis];
        stack.shape.size[stack.shape.rank++] = kspace->shape.size[axis];
    }
    const size_t *end = kspace->shape.size + kspace->shape.rank;
    const size_t area = end[-1] * end[-2], count = io_shape_count(&stack.shape);

    /* A finished slice takes the place of k-space that is no longer needed. */
    float *data = kspace->data;
    for (size_t first = 0; first < count; first += area) {
        const imaging_picture slice = {end[-1], end[-2], 1, IMAGING_FLOAT32, .data = data + first};
        TF_TRY(imaging_mri(state->gpu, data + 2 * coils * first, coils, &slice));
        cli_progress_within((double)(first + area) / (double)count);
    }
    if (!io_path_is_array(job->output))
        scale_to_peak(data, count);
    cli_describe_plans(state, end[-1], end[-2], coils);
    io_array_shrink(&job->array, &stack);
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
            .description = "Takes centred k-space of shape (H, W), (coils, H, W) or (slices, "
                           "coils, H, W), transforms each slice "
                           "back with the ortho norm, and combines the coils by their root sum of "
                           "squares. With --layout, C is the coil. A picture is scaled to its "
                           "peak, and a .npy file is not.",
            .examples = "texfft mri brain.npy brain.png\n"
                        "texfft mri knee.npy knee.tif --layout ZYXC",
            .groups = {args_write_flags, cli_batch_flags, cli_format_flags, args_read_flags,
                       args_common_flags},
        },
    .task = &task,
};
