/* Filters a whole document, and writes it. */
#include "document.h"

#include "io/order.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    options.clip = picture->metadata.may_be_scan && !filter->recipe->drop_mean;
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
