/* The table of formats, and the checks that every reader makes before it allocates. */
#include "io/format.h"

#include "io/memory.h"
#include "math/integer.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* TGA has no signature, so it is tried last. */
static const io_format *const formats[] = {
    &io_png, &io_jpeg, &io_tiff, &io_fits, &io_pnm, &io_pgm, &io_ppm,
    &io_pfm, &io_bmp,  &io_gif,  &io_hdr,  &io_npy, &io_tga,
};

/* Files that people take for pictures, so that the refusal can name them. */
static const struct stranger {
    size_t offset;
    const char *signature, *what;
} strangers[] = {
    {8, "WEBP", "a WebP picture"},
    {4, "ftyp", "a HEIF or AVIF picture, or a video"},
    {4, "jP  ", "a JPEG 2000 picture"},
    {0, "v/1\x01", "an OpenEXR picture"},
    {0, "8BPS", "a Photoshop document"},
    {0, "%PDF", "a PDF document"},
    {128, "DICM", "a DICOM file"},
    {0, "\x89HDF", "an HDF5 file"},
    {0, "PK\x03\x04", "a ZIP archive, such as a .npz file"},
    {0, "\x1f\x8b", "compressed with gzip twice"},
};

bool io_bytes_at(const io_source *source, size_t offset, const char *bytes, size_t count)
{
    return source->size >= offset + count && memcmp(source->bytes + offset, bytes, count) == 0;
}

texfft_status io_format_of_content(const io_source *source, const io_format **format)
{
    if (source->size == 0)
        return IO_REFUSE("the file is empty");
    for (size_t i = 0; i < TF_COUNT(formats); i++)
        if (formats[i]->recognise && formats[i]->recognise(source)) {
            *format = formats[i];
            return TEXFFT_OK;
        }
    const char *what = "of an unknown format";
    for (const struct stranger *row = strangers; row < strangers + TF_COUNT(strangers); row++)
        if (io_bytes_at(source, row->offset, row->signature, strlen(row->signature)))
            what = row->what;
    return IO_REFUSE("the file is %s; texfft reads PNG, JPEG, TIFF, FITS, BMP, TGA, GIF, HDR, PBM, "
                     "PGM, PPM, PFM and .npy",
                     what);
}

bool io_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && extension && strcasecmp(dot + 1, extension) == 0;
}

texfft_status io_format_of_path(const char *path, const io_format **format)
{
    char known[128] = "";
    for (size_t i = 0; i < TF_COUNT(formats); i++) {
        if (!formats[i]->write)
            continue;
        for (size_t k = 0; k < TF_COUNT(formats[i]->extensions); k++)
            if (io_has_extension(path, formats[i]->extensions[k])) {
                *format = formats[i];
                return TEXFFT_OK;
            }
        if (formats[i] == &io_npy)
            continue;
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, ".%s, ", formats[i]->extensions[0]);
    }
    return IO_REFUSE("the extension names no format that can be written; use %sor .npy", known);
}

texfft_status io_lose(const io_sink *sink, const char *format, ...)
{
    char loss[sizeof *sink->options.warnings->sentence];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(loss, sizeof loss, format, arguments);
    va_end(arguments);
    if (sink->options.whole)
        return IO_REFUSE("--replace would lose part of it: %s; write the result to another file",
                         loss);
    io_warn(sink->options.warnings, "%s", loss);
    return TEXFFT_OK;
}

bool io_open_again(io_source *source, const char *path)
{
    struct stat about;
    *source = (io_source){0};
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        io_input_open(&source->input, path) != TEXFFT_OK)
        return false;
    source->bytes = source->input.bytes;
    source->size = source->input.size;
    return true;
}

texfft_status io_check_picture(const io_picture *picture, const io_source *source,
                               double working_bytes)
{
    const size_t pixels = tf_multiply(tf_multiply(picture->width, picture->height), picture->pages);
    if (pixels == 0 || picture->channels == 0)
        return IO_REFUSE("the picture has no pixels");
    if (pixels > source->options.max_pixels) {
        char pages[48] = "";
        if (picture->pages > 1)
            snprintf(pages, sizeof pages, " on each of %zu pages", picture->pages);
        return IO_REFUSE("the picture is too large: %zu x %zu pixels%s exceed the limit of %zu, "
                         "which --max-pixels raises",
                         picture->width, picture->height, pages, source->options.max_pixels);
    }
    return io_check_memory((double)io_picture_bytes(picture) + working_bytes);
}

texfft_status io_begin_picture(io_picture *picture, const io_source *source, double working_bytes)
{
    TF_TRY(io_check_picture(picture, source, working_bytes));
    picture->data = io_allocate(io_picture_bytes(picture));
    return picture->data ? TEXFFT_OK : TEXFFT_ERROR_OUT_OF_MEMORY;
}
