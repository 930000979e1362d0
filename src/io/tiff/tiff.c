/* TIFF: connects libtiff to memory, and collects what it has to say. */
#include "io/tiff/tiff.h"

#include "math/integer.h"

#include <string.h>

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "II*\0") || IO_STARTS_WITH(source, "MM\0*") ||
           IO_STARTS_WITH(source, "II+\0") || IO_STARTS_WITH(source, "MM\0+");
}

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t count)
{
    io_tiff_file *file = handle;
    const size_t start = tf_min(file->position, file->source->size);
    const size_t taken = tf_min((size_t)count, file->source->size - start);
    if (!io_input_copy(&file->source->input, to, start, taken))
        return -1;
    file->position += taken;
    file->overrun = file->overrun || taken < (size_t)count;
    return (tmsize_t)taken;
}

static tmsize_t write_nothing(thandle_t handle, void *from, tmsize_t count)
{
    (void)handle, (void)from, (void)count;
    return -1;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    io_tiff_file *file = handle;
    const toff_t end = file->source->size;
    file->position = offset + (whence == SEEK_CUR ? file->position : whence == SEEK_END ? end : 0);
    return file->position;
}

static toff_t size_of(thandle_t handle)
{
    const io_tiff_file *file = handle;
    return file->source->size;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *tiff, void *handle, const char *module, const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    io_tiff_file *file = handle;
    if (!file->complaint[0])
        vsnprintf(file->complaint, sizeof file->complaint, format, arguments);
    return 1;
}

/* Most warnings are about unknown tags. These codecs' warnings mean that pixels were invented. */
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *tiff, void *handle, const char *module, const char *format, va_list arguments)
{
    static const char *const codecs[] = {"JPEGLib", "LibJpeg", "Fax3Decode", "Fax4Decode",
                                         "PackBitsDecode"};
    for (size_t i = 0; module && i < TF_COUNT(codecs); i++)
        if (strncmp(module, codecs[i], strlen(codecs[i])) == 0)
            return on_error(tiff, handle, module, format, arguments);
    return 1;
}

texfft_status io_tiff_open(io_tiff_file *file)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return TF_OUT_OF_MEMORY();
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    file->tiff = TIFFClientOpenExt("TIFF", "rm", file, read_bytes, write_nothing, seek,
                                   close_nothing, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return file->tiff ? TEXFFT_OK : IO_TIFF_FAIL(file);
}

void io_tiff_set_error(const io_tiff_file *file)
{
    const char *cause = file->complaint[0] ? file->complaint : "its tags make no sense";
    if (file->overrun)
        (void)IO_TRUNCATED("TIFF");
    else
        (void)IO_CORRUPT("TIFF", cause);
}

static bool is_marked(const io_source *source)
{
    io_tags tags = io_tags_parse(source->bytes, source->size, 0);
    const io_tag *software = io_tags_find(&tags, TIFFTAG_SOFTWARE);
    const bool marked = software && io_tag_bytes(software) > strlen(IO_MARK) &&
                        memcmp(software->value, IO_MARK, strlen(IO_MARK)) == 0;
    io_tags_free(&tags);
    return marked;
}

const io_format io_tiff = {
    .name = "TIFF",
    .extensions = {"tif", "tiff"},
    .capabilities = IO_HAS_8 | IO_HAS_16 | IO_HAS_FLOAT | IO_HAS_ANY_NUMBER | IO_HAS_GREY |
                    IO_HAS_RGB | IO_HAS_CMYK | IO_HAS_ALPHA | IO_HAS_STACKS | IO_HAS_RESOLUTION |
                    IO_HAS_ICC | IO_HAS_TAGS | IO_HAS_EXIF | IO_HAS_IPTC | IO_HAS_COMMENT,
    .longest_side = UINT32_MAX,
    .recognise = recognise,
    .read = io_tiff_read,
    .write = io_tiff_write,
    .is_marked = is_marked,
};
