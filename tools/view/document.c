/* Opens pictures, stacks, k-space and the sample, and saves results. */
#include "document.h"

#include "assets.h"
#include "common/kspace.h"
#include "io/order.h"
#include "state/listing.h"
#include "state/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static texfft_status open_sample(io_picture *picture)
{
    TF_TRY(io_picture_decode(picture, asset_sample, asset_sample_bytes, "the sample", NULL));
    const imaging_picture page = common_page(picture, 0);
    sample_add_interference(&page);
    return TEXFFT_OK;
}

static size_t pages_per_slice(size_t coils)
{
    return coils > 1 ? coils + 1 : 1;
}

static texfft_status reconstruct(view_document *document, texfft_context *context, io_array *kspace,
                                 const char *layout)
{
    TF_TRY(common_arrange_kspace(kspace, layout));
    const int rank = kspace->shape.rank;
    const size_t *size = kspace->shape.size;
    const size_t coils = common_kspace_coils(kspace), plane = size[rank - 2] * size[rank - 1];
    const size_t slices = io_shape_count(&kspace->shape) / (coils * plane);
    const size_t group = pages_per_slice(coils);
    document->coils = coils;
    TF_TRY(io_picture_create(
        &document->picture,
        &(io_picture){.width = size[rank - 1],
                      .height = size[rank - 2],
                      .channels = 1,
                      .pages = slices * group,
                      .sample = IO_FLOAT32,
                      .metadata = {.bits = 32, .floating = true, .measured = true}}));
    imaging *gpu;
    texfft_status status = imaging_create(&gpu, context, NULL);
    for (size_t page = 0; status == TEXFFT_OK && page < slices * group; page++) {
        const bool combined = page % group == 0;
        const size_t first = page / group * coils + (combined ? 0 : page % group - 1);
        const imaging_picture result = common_page(&document->picture, page);
        status = imaging_mri(gpu, (const float *)kspace->data + 2 * plane * first,
                             combined ? coils : 1, &result);
    }
    imaging_destroy(gpu);
    return status;
}

/* Reconstruction is in single precision, and cannot work around a missing frequency. */
static texfft_status open_kspace(view_document *document, texfft_context *context,
                                 io_read_options options)
{
    const char *layout = options.layout;
    options.layout = NULL;
    options.keep_doubles = options.keep_nan = false;
    io_array array;
    TF_TRY(io_array_read(&array, document->path, &options));
    const texfft_status status = reconstruct(document, context, &array, layout);
    io_array_free(&array);
    return status == TEXFFT_OK ? status
                               : TF_FAIL(status, "%s: %s", document->path, texfft_last_error());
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
            return open_kspace(document, context, *options);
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
    const size_t slices = document->coils ? pages_per_slice(document->coils) : io_slices(picture);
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

static texfft_status filter_channel(imaging *gpu, const document_filter *filter,
                                    const imaging_picture *source, int channel,
                                    const imaging_picture *result)
{
    imaging_picture from, to = *result;
    TF_TRY(plane_copy(&from, source, channel, false));
    to.channels = 1;
    to.data = malloc(imaging_picture_bytes(&to));
    const texfft_status status = to.data
                                     ? imaging_filter(gpu, &from, filter->recipe, filter->mask, &to)
                                     : (texfft_status)TF_OUT_OF_MEMORY();
    if (status == TEXFFT_OK)
        plane_paste(result, channel, &to);
    free(from.data);
    free(to.data);
    return status;
}

static texfft_status filter_page(imaging *gpu, const view_document *document,
                                 const document_filter *filter, size_t index,
                                 const io_picture *filtered)
{
    const imaging_picture source = common_page(&document->picture, filter->first_page + index);
    imaging_picture result = common_page(filtered, index);
    result.keep_gaps = !filter->fill_gaps;
    if (!common_filters_apart(&document->picture, filter->recipe) ||
        !common_has_separate_channels(&document->picture))
        return imaging_filter(gpu, &source, filter->recipe, filter->mask, &result);
    for (int channel = 0; channel < (int)source.channels; channel++)
        TF_TRY(filter_channel(gpu, filter, &source, channel, &result));
    return TEXFFT_OK;
}

static io_axes axes_of_a_page(const io_picture *picture)
{
    const io_axes all = io_picture_axes(picture);
    io_axes page = {.guessed = all.guessed};
    for (int i = 0; i < all.shape.rank; i++)
        if (strchr("CYXS", all.names[i]))
            io_axes_add(&page, all.names[i], all.shape.size[i]);
    return page;
}

static bool is_own_file(const view_document *document, const char *path)
{
    struct stat own, other;
    return document->path && stat(document->path, &own) == 0 && stat(path, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

texfft_status document_save(const view_document *document, const document_filter *filter,
                            const char *path, io_write_options options)
{
    const io_picture *picture = &document->picture;
    options.clip = picture->metadata.may_be_scan;
    options.command = "filter, in texfft-view";
    options.whole = is_own_file(document, path);
    TF_TRY(io_check_format(path, &options));
    if (options.whole && (document->coils || filter->pages < picture->pages))
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "%s: saving over it would lose its %s; choose another name", path,
                       document->coils ? "k-space" : "other pages");
    if (common_filters_apart(picture, filter->recipe))
        TF_TRY(io_require_known_channels(picture));

    io_picture like = *picture, filtered;
    like.sample = io_stored_sample(picture, path, &options);
    like.pages = filter->pages;
    if (like.pages != picture->pages)
        like.metadata.axes = axes_of_a_page(picture);
    TF_TRY(io_picture_create(&filtered, &like));

    imaging *gpu;
    texfft_status status =
        imaging_create(&gpu, filter->context, &(imaging_desc){.engine = filter->engine});
    for (size_t i = 0; status == TEXFFT_OK && i < filter->pages; i++)
        status = filter_page(gpu, document, filter, i, &filtered);
    imaging_destroy(gpu);
    if (status == TEXFFT_OK)
        status = io_picture_write(&filtered, path, &options);
    io_picture_free(&filtered);
    return status;
}
