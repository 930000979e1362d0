/* Writes PNG: a header from libpng, the source's own chunks, and the pixels. Several pages become
 * an animation, of which programs that know none show the first frame. */
#include "io/bytes.h"
#include "io/photo/animation.h"
#include "io/photo/png.h"

#include <png.h>

static _Noreturn void on_error(png_structp png, png_const_charp message)
{
    tf_set_error("cannot be written as PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static texfft_status write_header(png_structp png, png_infop info, const io_picture *picture,
                                  const io_sink *sink)
{
    if (!info)
        return TF_OUT_OF_MEMORY();
    if (setjmp(png_jmpbuf(png)))
        return TEXFFT_ERROR_INVALID;
    const io_metadata *metadata = &picture->metadata;
    const int type = (picture->colour == IO_RGB ? PNG_COLOR_MASK_COLOR : 0) |
                     (picture->alpha ? PNG_COLOR_MASK_ALPHA : 0);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_init_io(png, sink->stream);
    png_set_benign_errors(png, 1);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 sink->encoding.bits, type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    const double scale = metadata->unitless ? 1000 : IO_INCHES_A_METRE;
    if (metadata->dpi[0] > 0)
        png_set_pHYs(png, info, (png_uint_32)fmin(rint(metadata->dpi[0] * scale), PNG_UINT_31_MAX),
                     (png_uint_32)fmin(rint(metadata->dpi[1] * scale), PNG_UINT_31_MAX),
                     metadata->unitless ? PNG_RESOLUTION_UNKNOWN : PNG_RESOLUTION_METER);
    const io_blob *profile = &metadata->blocks[IO_ICC];
    if (profile->size)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, profile->bytes,
                     (png_uint_32)profile->size);
    if (profile->size && !png_get_valid(png, info, PNG_INFO_iCCP))
        TF_TRY(io_lose(sink, "the colour profile is lost, because it is not valid for this PNG"));
    png_write_info(png, info);
    return TEXFFT_OK;
}

/* With its terminating zero. */
#define LEAD(literal) ((io_blob){(unsigned char *)(literal), sizeof(literal)})

static void write_blocks(const io_picture *picture, bool marked, FILE *stream)
{
    const io_blob *blocks = picture->metadata.blocks, *chunks = &blocks[IO_PNG_CHUNKS];
    if (marked)
        io_png_write_chunk(stream, "tEXt", LEAD("Software"),
                           (io_blob){(unsigned char *)IO_SOFTWARE, strlen(IO_SOFTWARE)});
    const bool same_depth = picture->metadata.bits == 8 * (int)io_sample_bytes(picture->sample);
    for (size_t at = 0, size = 0; at < chunks->size; at += size) {
        size = IO_CHUNK_OVERHEAD + io_integer(chunks->bytes + at, 4, true);
        if (same_depth || memcmp(chunks->bytes + at + 4, "bKGD", 4) != 0)
            fwrite(chunks->bytes + at, 1, size, stream);
    }
    if (blocks[IO_EXIF].size)
        io_png_write_chunk(stream, "eXIf", (io_blob){0}, blocks[IO_EXIF]);
    /* After the keyword: not compressed, by no method, in no language, and with no translation. */
    if (blocks[IO_XMP].size)
        io_png_write_chunk(stream, "iTXt", LEAD(IO_PNG_XMP "\0\0\0\0"), blocks[IO_XMP]);
    const io_blob *comment = &blocks[IO_COMMENT];
    if (comment->size)
        io_png_write_chunk(stream, "tEXt", LEAD("Comment"),
                           (io_blob){comment->bytes, strlen((const char *)comment->bytes)});
}

static texfft_status write_frames(const io_picture *picture, const io_sink *sink)
{
    const io_metadata *metadata = &picture->metadata;
    if (metadata->blocks[IO_TIMING].size == 0)
        io_warn(
            sink->options.warnings,
            "its %zu pages are the frames of an animated PNG; some programs show only the first",
            picture->pages);
    unsigned char fields[IO_FRAME_BYTES] = {0};
    io_put_integer(fields, 4, true, picture->pages);
    io_put_integer(fields + 4, 4, true, io_delay_at(metadata, 0).ticks);
    io_png_write_chunk(sink->stream, "acTL", (io_blob){fields, 8}, (io_blob){0});
    uint32_t sequence = 0;
    for (size_t page = 0; page < picture->pages; page++) {
        const io_delay own = io_delay_at(metadata, page + 1);
        const io_delay delay = own.ticks_a_second ? own : (io_delay){1, 10};
        io_put_integer(fields, 4, true, sequence++);
        io_put_integer(fields + IO_FRAME_WIDTH, 4, true, picture->width);
        io_put_integer(fields + IO_FRAME_HEIGHT, 4, true, picture->height);
        io_put_integer(fields + IO_FRAME_DELAY, 2, true, delay.ticks);
        io_put_integer(fields + IO_FRAME_DELAY + 2, 2, true, delay.ticks_a_second);
        io_png_write_chunk(sink->stream, "fcTL", (io_blob){fields, sizeof fields}, (io_blob){0});
        io_picture frame = *picture;
        frame.data = io_picture_page(picture, page);
        TF_TRY(io_png_write_rows(&frame, page > 0 ? &sequence : NULL, sink->stream));
    }
    return TEXFFT_OK;
}

texfft_status io_png_write(const io_picture *picture, const io_sink *sink)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const texfft_status status = write_header(png, info, picture, sink);
    png_destroy_write_struct(&png, &info);
    TF_TRY(status);
    write_blocks(picture, sink->marked, sink->stream);
    TF_TRY(picture->pages > 1 ? write_frames(picture, sink)
                              : io_png_write_rows(picture, NULL, sink->stream));
    io_png_write_chunk(sink->stream, "IEND", (io_blob){0}, (io_blob){0});
    return TEXFFT_OK;
}
