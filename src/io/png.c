/* PNG, through libpng, which reports an error by a long jump. */
#include "io/bytes.h"
#include "io/format.h"
#include "io/orientation.h"
#include "io/png_rows.h"

#include <png.h>

static const double inches_a_metre = 1 / 0.0254;

typedef struct codec {
    png_structp png;
    png_infop info;
    const io_source *source; /* Null when writing. */
    size_t position;
} codec;

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "\x89PNG\r\n\x1a\n");
}

static _Noreturn void on_error(png_structp png, png_const_charp message)
{
    const codec *state = png_get_error_ptr(png);
    if (state->source)
        (void)IO_CORRUPT("PNG", message);
    else
        tf_set_error("cannot be written as PNG: %s", message);
    png_longjmp(png, 1);
}

/* libpng only warns of a wrong checksum at the very end of the pixels. */
static void on_warning(png_structp png, png_const_charp message)
{
    if (strncmp(message, "IDAT", 4) == 0 && strstr(message, "check"))
        on_error(png, message);
}

static void read_bytes(png_structp png, png_bytep to, size_t count)
{
    codec *state = png_get_io_ptr(png);
    if (count > state->source->size - state->position) {
        (void)IO_TRUNCATED("PNG");
        png_longjmp(png, 1);
    }
    memcpy(to, state->source->bytes + state->position, count);
    state->position += count;
}

static texfft_status prepare(codec *state)
{
    state->info = png_create_info_struct(state->png);
    if (!state->info)
        return TF_OUT_OF_MEMORY();
    png_set_user_limits(state->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(state->png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    return TEXFFT_OK;
}

static texfft_status read_metadata(const codec *state, io_picture *picture)
{
    png_uint_32 x = 0, y = 0, size = 0;
    int unit = 0, method = 0;
    if (png_get_pHYs(state->png, state->info, &x, &y, &unit)) {
        const bool metric = unit == PNG_RESOLUTION_METER;
        double dpi[2] = {x, y};
        for (int axis = 0; metric && axis < 2; axis++) {
            /* 11811 pixels a metre is how PNG says 300 an inch. */
            const double exact = dpi[axis] / inches_a_metre, whole = rint(exact);
            dpi[axis] = rint(whole * inches_a_metre) == dpi[axis] ? whole : exact;
        }
        io_set_resolution(&picture->metadata, dpi[0], dpi[1], metric ? 2 : 1);
    }
    png_charp name = NULL;
    png_bytep bytes = NULL;
    if (png_get_iCCP(state->png, state->info, &name, &method, &bytes, &size))
        TF_TRY(io_blob_set(&picture->metadata.blocks[IO_ICC], bytes, size));
    if (png_get_eXIf_1(state->png, state->info, &size, &bytes))
        return io_apply_exif(picture, bytes, size);
    return TEXFFT_OK;
}

static texfft_status decode(codec *state, io_picture *picture)
{
    TF_TRY(prepare(state));
    if (setjmp(png_jmpbuf(state->png)))
        return TEXFFT_ERROR_INVALID;
    png_structp png = state->png;
    png_infop info = state->info;
    png_set_read_fn(png, state, read_bytes);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);

    const int type = png_get_color_type(png, info), bits = png_get_bit_depth(png, info);
    const bool alpha = type & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    picture->pages = 1;
    picture->sample = bits == 16 ? IO_UINT16 : IO_UINT8;
    picture->metadata.bits = type == PNG_COLOR_TYPE_PALETTE ? 8 : bits;
    io_set_channels(picture, (type & PNG_COLOR_MASK_COLOR ? 3u : 1u) + alpha);
    TF_TRY(io_check_picture(picture, state->source, 0));
    /* Deflate shrinks by 1032 at the most, and libpng would clear two vast rows to find out. */
    if ((double)picture->width * (double)picture->height * bits / 8 >
        1032 * (double)state->source->size)
        return IO_TRUNCATED("PNG");
    TF_TRY(io_begin_picture(picture, state->source, 2 * (double)io_row_bytes(picture)));

    png_set_expand(png);
    if (!IO_HOST_BIG_ENDIAN)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != io_row_bytes(picture))
        return IO_CORRUPT("PNG", "its chunks disagree about its channels");
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png_read_row(png, io_row(picture, y), NULL);
    png_read_end(png, info);
    return read_metadata(state, picture);
}

static void set_metadata(const codec *state, const io_metadata *metadata, io_warnings *warnings)
{
    const double scale = metadata->unitless ? 1000 : inches_a_metre;
    if (metadata->dpi[0] > 0)
        png_set_pHYs(state->png, state->info,
                     (png_uint_32)fmin(rint(metadata->dpi[0] * scale), PNG_UINT_31_MAX),
                     (png_uint_32)fmin(rint(metadata->dpi[1] * scale), PNG_UINT_31_MAX),
                     metadata->unitless ? PNG_RESOLUTION_UNKNOWN : PNG_RESOLUTION_METER);
    if (metadata->blocks[IO_ICC].size == 0)
        return;
    png_set_iCCP(state->png, state->info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                 metadata->blocks[IO_ICC].bytes, (png_uint_32)metadata->blocks[IO_ICC].size);
    if (!png_get_valid(state->png, state->info, PNG_INFO_iCCP))
        io_warn(warnings, "the colour profile was lost, because it is not valid for this PNG");
}

static texfft_status encode(codec *state, const io_picture *picture, const io_sink *sink)
{
    TF_TRY(prepare(state));
    if (setjmp(png_jmpbuf(state->png)))
        return TEXFFT_ERROR_INVALID;
    const int type = (picture->colour == IO_RGB ? PNG_COLOR_MASK_COLOR : 0) |
                     (picture->alpha ? PNG_COLOR_MASK_ALPHA : 0);
    png_init_io(state->png, sink->stream);
    png_set_benign_errors(state->png, 1);
    png_set_IHDR(state->png, state->info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 sink->encoding.bits, type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    set_metadata(state, &picture->metadata, sink->options.warnings);
    png_write_info(state->png, state->info);
    png_write_chunk(state->png, (png_const_bytep) "tEXt",
                    (png_const_bytep) "Software\0" IO_SOFTWARE,
                    sizeof "Software" + strlen(IO_SOFTWARE));
    return io_png_write_rows(picture, sink->stream);
}

static texfft_status read_png(io_picture *picture, const io_source *source)
{
    codec state = {.source = source};
    state.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    const texfft_status status = decode(&state, picture);
    png_destroy_read_struct(&state.png, &state.info, NULL);
    return status;
}

static texfft_status write_png(const io_picture *picture, const io_sink *sink)
{
    codec state = {0};
    state.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    const texfft_status status = encode(&state, picture, sink);
    png_destroy_write_struct(&state.png, &state.info);
    return status;
}

static bool is_marked(const io_source *source)
{
    return memmem(source->bytes, source->size, "tEXtSoftware\0" IO_MARK, 20);
}

const io_format io_png = {
    .name = "PNG",
    .extensions = {"png"},
    .capabilities = IO_HAS_8 | IO_HAS_16 | IO_HAS_GREY | IO_HAS_RGB | IO_HAS_ALPHA |
                    IO_HAS_RESOLUTION | IO_HAS_ICC,
    .longest_side = 1 << 27, /* A row must fit one chunk. */
    .recognise = recognise,
    .read = read_png,
    .write = write_png,
    .is_marked = is_marked,
};
