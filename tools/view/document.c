/* Opens files and the sample, and names the places in them. */
#include "document.h"

#include "assets.h"
#include "kspace.h"
#include "state/listing.h"
#include "state/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static texfft_status open_sample(io_picture *picture)
{
    TF_TRY(io_picture_decode(picture, asset_sample, asset_sample_bytes, "the sample", NULL));
    const imaging_picture page = common_page(picture, 0);
    sample_add_interference(&page);
    return TEXFFT_OK;
}

static texfft_status open_file(view_document *document, texfft_context *context, const char *path,
                               const io_read_options *options)
{
    document->path = strdup(path);
    if (!document->path)
        return TF_OUT_OF_MEMORY();
    if (io_file_is_array(path)) {
        const io_read_options anything = {
            .max_pixels = options->max_pixels, .keep_nan = true, .keep_doubles = true};
        io_array array;
        TF_TRY(io_array_read(&array, path, &anything));
        const bool is_kspace = array.is_complex;
        io_array_free(&array);
        if (is_kspace)
            return kspace_open(document, context, *options);
    }
    return io_picture_read(&document->picture, path, options);
}

texfft_status document_open(view_document *document, texfft_context *context, const char *path,
                            const io_read_options *options)
{
    *document = (view_document){0};
    const texfft_status status =
        path ? open_file(document, context, path, options) : open_sample(&document->picture);
    if (status != TEXFFT_OK) {
        document_close(document);
        return status;
    }
    const imaging_picture stack = common_pages(&document->picture, 0, document->picture.pages);
    document->missing = stack.sample >= IMAGING_FLOAT32 ? imaging_survey_of(&stack).missing : 0;
    return TEXFFT_OK;
}

void document_close(view_document *document)
{
    io_picture_free(&document->picture);
    free(document->path);
    *document = (view_document){0};
}

const char *document_name(const view_document *document)
{
    return document->path ? path_name(document->path) : "sample";
}

static bool has_colours(const view_document *document)
{
    return document->picture.colour != IO_GREY;
}

int document_steps(const view_document *document, view_step step)
{
    const io_picture *picture = &document->picture;
    if (step == STEP_CHANNEL)
        return (int)picture->channels - (picture->alpha && picture->channels > 1) +
               has_colours(document);
    const size_t slices =
        document->coils ? kspace_pages_per_slice(document->coils) : io_slices(picture);
    const size_t planes = slices > 1 ? slices : picture->pages;
    return (int)(step == STEP_PLANE ? planes : picture->pages / planes);
}

static const char *word_for(const view_document *document, view_step step)
{
    const io_axes *axes = &document->picture.metadata.axes;
    const bool deep = io_has_axis(axes, 'Z') && io_slices(&document->picture) > 1;
    if (step == STEP_CHANNEL)
        return "channel";
    if (document->coils || (deep && step == STEP_PLANE))
        return "slice";
    if (io_has_axis(axes, 'T') && (step == STEP_FRAME || io_slices(&document->picture) == 1))
        return "frame";
    return step == STEP_PLANE ? "page" : "stack";
}

void document_name_step(const view_document *document, view_step step, int index, char *text,
                        size_t capacity)
{
    static const char *const colours[][5] = {
        [IO_RGB] = {"all colours", "red", "green", "blue"},
        [IO_CMYK] = {"all inks", "cyan", "magenta", "yellow", "black"},
    };
    const int count = document_steps(document, step);
    const int skipped = step == STEP_CHANNEL && has_colours(document);
    if (skipped && index < 5 && colours[document->picture.colour][index])
        snprintf(text, capacity, "%s", colours[document->picture.colour][index]);
    else if (step == STEP_PLANE && document->coils > 1 && index == 0)
        snprintf(text, capacity, "all %zu coils", document->coils);
    else if (step == STEP_PLANE && document->coils > 1)
        snprintf(text, capacity, "coil %d of %zu", index, document->coils);
    else
        snprintf(text, capacity, "%s %d of %d", word_for(document, step), index + 1 - skipped,
                 count - skipped);
}

view_place document_place_of(const view_document *document, size_t page)
{
    const int planes = document_steps(document, STEP_PLANE);
    return (view_place){{[STEP_PLANE] = (int)page % planes, [STEP_FRAME] = (int)page / planes}};
}

size_t document_page(const view_document *document, view_place place)
{
    return (size_t)place.index[STEP_FRAME] * (size_t)document_steps(document, STEP_PLANE) +
           (size_t)place.index[STEP_PLANE];
}

int document_channel(const view_document *document, view_place place)
{
    return place.index[STEP_CHANNEL] - has_colours(document);
}

texfft_status document_plane(const view_document *document, view_place place,
                             imaging_picture *plane)
{
    const imaging_picture page = common_page(&document->picture, document_page(document, place));
    return plane_copy(plane, &page, document_channel(document, place),
                      !document->picture.metadata.may_be_scan);
}

view_range document_range(const view_document *document, view_place place)
{
    const imaging_picture stack = common_pages(&document->picture, 0, document->picture.pages);
    return plane_range(&stack, document_channel(document, place));
}
