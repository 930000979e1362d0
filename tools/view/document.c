/* Opens pictures, stacks, k-space and the sample, and saves results. */
#include "document.h"

#include "assets.h"
#include "math/integer.h"
#include "state/listing.h"
#include "state/sample.h"

#include <math.h>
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

static size_t pages_per_slice(size_t coils)
{
    return coils > 1 ? coils + 1 : 1;
}

/* The array is ([slices...,] [coils,] H, W). */
static texfft_status reconstruct(view_document *document, texfft_context *context,
                                 const io_array *kspace)
{
    const int rank = kspace->shape.rank;
    if (rank < 2)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "k-space needs rows and columns, but has one axis");
    const size_t *size = kspace->shape.size;
    const size_t coils = rank > 2 ? size[rank - 3] : 1, plane = size[rank - 2] * size[rank - 1];
    const size_t slices = io_shape_count(&kspace->shape) / (coils * plane);
    const size_t group = pages_per_slice(coils);
    document->coils = coils;
    TF_TRY(io_picture_create(&document->picture, &(io_picture){.width = size[rank - 1],
                                                               .height = size[rank - 2],
                                                               .channels = 1,
                                                               .pages = slices * group,
                                                               .sample = IO_FLOAT32}));
    imaging *gpu;
    texfft_status status = imaging_create(&gpu, context, NULL);
    for (size_t page = 0; status == TEXFFT_OK && page < slices * group; page++) {
        const bool combined = page % group == 0;
        const size_t first = page / group * coils + (combined ? 0 : page % group - 1);
        const imaging_picture result = common_page(&document->picture, page);
        status = imaging_mri(gpu, (const float *)kspace->data + 2 * plane * first,
                             combined ? coils : 1, true, &result);
    }
    imaging_destroy(gpu);
    return status;
}

static texfft_status open_file(view_document *document, texfft_context *context, const char *path,
                               const io_read_options *options)
{
    document->path = strdup(path);
    if (!document->path)
        return TF_OUT_OF_MEMORY();
    if (io_file_is_array(path)) {
        io_array array;
        TF_TRY(io_array_read(&array, path, options));
        const bool is_kspace = array.is_complex;
        const texfft_status status = is_kspace ? reconstruct(document, context, &array) : TEXFFT_OK;
        io_array_free(&array);
        if (status != TEXFFT_OK)
            return TF_FAIL(status, "%s: %s", path, texfft_last_error());
        if (is_kspace)
            return TEXFFT_OK;
        if (options && options->warnings)
            options->warnings->count = 0; /* Reading it as a picture repeats them. */
    }
    return io_picture_read(&document->picture, path, options);
}

static float sample_at(const io_picture *picture, size_t index)
{
    if (picture->sample == IO_UINT8)
        return (float)((const uint8_t *)picture->data)[index] / UINT8_MAX;
    if (picture->sample == IO_UINT16)
        return (float)((const uint16_t *)picture->data)[index] / UINT16_MAX;
    return ((const float *)picture->data)[index];
}

static int compare_floats(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

/* Percentiles of a sample of the pixels, so that a few stars or dead pixels do not set the range.
 * Steps of the golden ratio spread the sample evenly, and lock on to no pattern. */
static void measure_range(view_document *document)
{
    enum { SAMPLES = 1 << 13, OUTLIERS = SAMPLES / 500 };
    const io_picture *picture = &document->picture;
    const imaging_picture page = common_page(picture, 0);
    const double pixels = (double)(picture->width * picture->height * picture->pages);
    float samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const size_t pixel = (size_t)(pixels * fmod((double)i * 0.6180339887498949, 1));
        samples[i] = sample_at(picture, pixel * picture->channels + i % imaging_colours(&page));
    }
    qsort(samples, SAMPLES, sizeof samples[0], compare_floats);
    const size_t skipped = samples[OUTLIERS] < samples[SAMPLES - 1 - OUTLIERS] ? OUTLIERS : 0;
    const double low = samples[skipped], high = samples[SAMPLES - 1 - skipped];
    document->range[0] = low < high ? low : fmin(low, 0);
    document->range[1] = low < high ? high : fmax(high, 1);
    document->needs_stretch =
        picture->sample != IO_UINT8 && (low < -0.1 || high > 1.1 || high - low < 0.25);
}

texfft_status document_open(view_document *document, texfft_context *context, const char *path,
                            const io_read_options *options)
{
    *document = (view_document){0};
    const texfft_status status =
        path ? open_file(document, context, path, options) : open_sample(&document->picture);
    if (status == TEXFFT_OK)
        measure_range(document);
    else
        document_close(document);
    return status;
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

void document_name_page(const view_document *document, size_t page, char *text, size_t capacity)
{
    const size_t pages = document->picture.pages, group = pages_per_slice(document->coils);
    char slice[40] = "";
    if (pages > group)
        snprintf(slice, sizeof slice, "slice %zu, ", page / group + 1);
    if (group == 1)
        snprintf(text, capacity, "page %zu of %zu", page + 1, pages);
    else if (page % group == 0)
        snprintf(text, capacity, "%sall %zu coils", slice, document->coils);
    else
        snprintf(text, capacity, "%scoil %zu of %zu", slice, page % group, document->coils);
}

texfft_status document_save(const view_document *document, const document_filter *filter,
                            const char *path, const io_write_options *options)
{
    TF_TRY(io_check_format(path, options));
    io_picture like = document->picture, filtered;
    like.sample = io_stored_sample(&document->picture, path, options);
    like.pages = filter->pages;
    if (like.pages != document->picture.pages)
        like.metadata.axes.shape.rank = 0;
    TF_TRY(io_picture_create(&filtered, &like));

    imaging *gpu;
    texfft_status status =
        imaging_create(&gpu, filter->context, &(imaging_desc){.engine = filter->engine});
    for (size_t i = 0; status == TEXFFT_OK && i < filter->pages; i++) {
        const imaging_picture source = common_page(&document->picture, filter->first_page + i);
        const imaging_picture result = common_page(&filtered, i);
        status = imaging_filter(gpu, &source, filter->recipe, filter->mask, &result);
    }
    imaging_destroy(gpu);
    if (status == TEXFFT_OK)
        status = io_picture_write(&filtered, path, options);
    io_picture_free(&filtered);
    return status;
}
