/* Reconstructs k-space for the window. */
#include "kspace.h"

#include "common/kspace.h"
#include "io/failure.h"

size_t kspace_pages_per_slice(size_t coils)
{
    return coils > 1 ? coils + 1 : 1;
}

static texfft_status reconstruct(view_document *document, texfft_context *context,
                                 const io_array *kspace)
{
    const int rank = kspace->shape.rank;
    const size_t *size = kspace->shape.size;
    const size_t coils = common_kspace_coils(kspace), plane = size[rank - 2] * size[rank - 1];
    const size_t slices = io_shape_count(&kspace->shape) / (coils * plane);
    const size_t group = kspace_pages_per_slice(coils);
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

/* A missing frequency has no place in the picture to show it, so it is filled as by --fill-nan. */
static texfft_status fill_kspace(const io_array *kspace, io_warnings *warnings)
{
    const size_t *end = kspace->shape.size + kspace->shape.rank;
    imaging_picture plane = {end[-1], end[-2], 2, IMAGING_FLOAT32, .data = kspace->data};
    size_t missing = 0;
    for (size_t i = io_shape_count(&kspace->shape) / imaging_pixels(&plane); i > 0; i--) {
        missing += imaging_survey_of(&plane).missing;
        TF_TRY(imaging_fill_missing(&plane));
        plane.data = (char *)plane.data + imaging_picture_bytes(&plane);
    }
    if (missing > 0)
        io_warn(warnings, "missing samples of k-space were filled from their surroundings");
    return TEXFFT_OK;
}

texfft_status kspace_open(view_document *document, texfft_context *context, io_read_options options)
{
    const char *layout = options.layout;
    options.layout = NULL;
    options.keep_doubles = false;
    io_array array;
    TF_TRY(io_array_read(&array, document->path, &options));
    texfft_status status = common_arrange_kspace(&array, layout);
    if (status == TEXFFT_OK)
        status = fill_kspace(&array, options.warnings);
    if (status == TEXFFT_OK)
        status = reconstruct(document, context, &array);
    io_array_free(&array);
    return status == TEXFFT_OK ? status
                               : TF_FAIL(status, "%s: %s", document->path, texfft_last_error());
}
