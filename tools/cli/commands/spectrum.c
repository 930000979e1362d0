/* texfft spectrum: a picture of a picture's spectrum, and its radial profile. */
#include "files.h"
#include "math/integer.h"
#include "pages.h"

#include <ctype.h>
#include <stdlib.h>

/* A long thin strip must not ask for a vast square. */
enum { LARGEST_STRETCHED_SIDE = 8192 };

/* A unit is the file's own text, so only what is plainly a name gets into a heading. */
static void add_unit(tf_text *csv, const char *unit)
{
    for (const char *at = *unit ? unit : "unit"; *at; at++)
        tf_text_append(csv, isalnum((unsigned char)*at) || *at & 0x80 ? at : "_", 1);
}

/* A pixel's height over its width. */
static double pixel_aspect(const io_spacing *spacing)
{
    return spacing->x > 0 && spacing->y > 0 ? spacing->y / spacing->x : 1;
}

static void add_profile(tf_text *csv, const cli_page *page, const imaging_profile *profile,
                        const io_spacing *spacing)
{
    const bool stack = page->job->picture.pages > 1, physical = spacing->x > 0 && spacing->y > 0;
    if (page->index == 0) {
        tf_text_add(csv, stack ? "frequency,power,page" : "frequency,power");
        if (physical) {
            tf_text_add(csv, ",cycles_per_");
            add_unit(csv, spacing->unit);
        }
        tf_text_add(csv, "\n");
    }
    for (size_t ring = 0; ring < profile->count; ring++) {
        const double frequency = (double)ring * profile->step;
        char numbers[64];
        snprintf(numbers, sizeof numbers, "%.9g,%.7g", frequency, profile->power[ring]);
        tf_text_add(csv, numbers);
        if (stack)
            tf_text_printf(csv, ",%zu", page->index + 1);
        if (physical) {
            snprintf(numbers, sizeof numbers, ",%.9g", frequency / spacing->x);
            tf_text_add(csv, numbers);
        }
        tf_text_add(csv, "\n");
    }
}

static texfft_status show_page(cli_imaging *state, const cli_page *page)
{
    const cli_options *options = state->options;
    const imaging_view view = {
        .show = (imaging_show)options->show.choice,
        .window = (imaging_window)options->window.choice,
        .linear = options->linear.given,
        .exposure = options->exposure.number,
    };
    const io_spacing spacing = io_pixel_spacing(&page->job->picture.metadata);
    imaging_profile profile = {.aspect = pixel_aspect(&spacing)};
    TF_TRY(imaging_spectrum(state->gpu, &page->source, &view,
                            page->job->output ? &page->result : NULL,
                            options->radial.given ? &profile : NULL));
    if (options->radial.given)
        add_profile(&page->job->report, page, &profile, &spacing);
    free(profile.power);
    return TEXFFT_OK;
}

static texfft_status process(cli_session *session, void *state, cli_job *job)
{
    /* An integer source's depth carries over. Its resolution, profile and coordinates do not apply.
     */
    const io_picture *source = &job->picture;
    io_picture like = {
        .width = source->width,
        .height = source->height,
        .channels = 1,
        .pages = source->pages,
        .sample = IO_FLOAT32,
        .metadata = {.bits = source->metadata.bits > 8 ? 16 : 8},
    };
    if (source->metadata.floating || source->metadata.from_array)
        like.metadata.bits = 0;
    if (!job->output) {
        like.width = like.height = 1;
    } else if (session->options->square.given) {
        const size_t longer = tf_min(tf_max(like.width, like.height), LARGEST_STRETCHED_SIDE);
        like.width = like.height = tf_max(longer, tf_min(like.width, like.height));
    }
    return cli_map_planes(session, state, job, &like, show_page);
}

static const cli_task task = {
    .extension = "png",
    .summarises = true,
    .state_bytes = sizeof(cli_imaging),
    .read = cli_read_job_picture,
    .process = process,
    .release = cli_release_imaging,
};

static const args_flag flags[] = {
    {"show", CLI_OPTION(show), ARGS_CHOICE, .words = imaging_show_names, .preset = "magnitude",
     .help = "The part of each value to show"},
    {"linear", CLI_OPTION(linear), ARGS_SWITCH, .help = "A linear scale, not a logarithmic one"},
    {"exposure", CLI_OPTION(exposure), ARGS_NUMBER, .placeholder = "STOPS", .least = -20,
     .most = 20, .help = "Brighten or darken the automatic contrast"},
    {"window", CLI_OPTION(window), ARGS_CHOICE, .words = imaging_window_names, .preset = "none",
     .help = "Remove the cross that the picture's edges make; periodic does so without blurring"},
    {"square", CLI_OPTION(square), ARGS_SWITCH,
     .help = "Stretch it to a square, so that rings are round"},
    {"radial", CLI_OPTION(radial), ARGS_FILE, .placeholder = "FILE.csv",
     .help = "Write the mean power in each ring; OUT may then be left out"},
    {0},
};

const cli_command cli_spectrum = {
    .syntax =
        {
            .program = "texfft",
            .name = "spectrum",
            .operands = "IN OUT",
            .batch_operands = "IN... --out-dir DIR",
            .least_operands = 2,
            .most_operands = 2,
            .summary = "Draw a picture's spectrum, to look at",
            .description = "Zero frequency is at the centre, and the contrast is automatic. A "
                           "colour picture shows its luminance. For the numbers, use 'texfft fft'.",
            .examples = "texfft spectrum scan.png spectrum.png --window periodic --square\n"
                        "texfft spectrum grain.tif --radial grain.csv",
            .groups = {flags, args_write_flags, cli_batch_flags, cli_format_flags, args_read_flags,
                       args_common_flags},
        },
    .task = &task,
};
