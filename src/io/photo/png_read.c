/* Reads PNG through libpng, which reports an error by a long jump. libpng knows no animations, so
 * each later frame is handed to it as a small PNG of its own. */
#include "io/bytes.h"
#include "io/exif.h"
#include "io/memory.h"
#include "io/orientation.h"
#include "io/photo/animation.h"
#include "io/photo/png.h"

#include <png.h>
#include <stdlib.h>

enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 13 };

typedef struct chunk {
    size_t end; /* Zero before the first. */
    const unsigned char *start;
    const char *type;
    io_blob content;
} chunk;

/* False at the end, or where the file is cut short. */
static bool next_chunk(const io_source *source, chunk *each)
{
    const size_t at = each->end ? each->end : SIGNATURE_BYTES;
    if (at + IO_CHUNK_OVERHEAD > source->size || (each->end && memcmp(each->type, "IEND", 4) == 0))
        return false;
    const unsigned char *start = source->bytes + at;
    const size_t size = io_integer(start, 4, true);
    *each = (chunk){at + size + IO_CHUNK_OVERHEAD,
                    start,
                    (const char *)start + 4,
                    {(unsigned char *)start + 8, size}};
    return each->end <= source->size;
}

/* `types` is names of four letters, each followed by a space or by the end. */
static bool is(const chunk *each, const char *types)
{
    for (size_t at = 0; at < strlen(types); at += 5)
        if (memcmp(each->type, types + at, 4) == 0)
            return true;
    return false;
}

static bool has_keyword(const chunk *each, const char *keyword)
{
    return is(each, "tEXt zTXt iTXt") && each->content.size > strlen(keyword) &&
           memcmp(each->content.bytes, keyword, strlen(keyword) + 1) == 0;
}

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, IO_PNG_SIGNATURE);
}

static bool is_marked(const io_source *source)
{
    static const char mark[] = "Software\0" IO_MARK;
    for (chunk each = {0}; next_chunk(source, &each);)
        if (has_keyword(&each, "Software"))
            return each.content.size >= sizeof mark &&
                   memcmp(each.content.bytes, mark, sizeof mark - 1) == 0;
    return false;
}

typedef struct codec {
    png_structp png;
    png_infop info;
    const io_source *source;
    size_t position;
} codec;

static _Noreturn void on_error(png_structp png, png_const_charp message)
{
    (void)IO_CORRUPT("PNG", message);
    png_longjmp(png, 1);
}

/* libpng only warns of a wrong checksum at the very end of the pixels. */
static void on_warning(png_structp png, png_const_charp message)
{
    if (strncmp(message, "IDAT", 4) == 0 && strstr(message, "check") && !strstr(message, "palette"))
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

static texfft_status read_blocks(const codec *state, io_metadata *metadata)
{
    png_uint_32 x = 0, y = 0, size = 0;
    int unit = 0, method = 0;
    if (png_get_pHYs(state->png, state->info, &x, &y, &unit)) {
        const bool metric = unit == PNG_RESOLUTION_METER;
        double dpi[2] = {x, y};
        for (int axis = 0; metric && axis < 2; axis++) {
            /* 11811 pixels a metre is how PNG says 300 an inch. */
            const double exact = dpi[axis] / IO_INCHES_A_METRE, whole = rint(exact);
            dpi[axis] = rint(whole * IO_INCHES_A_METRE) == dpi[axis] ? whole : exact;
        }
        io_set_resolution(metadata, dpi[0], dpi[1], metric ? 2 : 1);
    }
    png_charp name = NULL;
    png_bytep bytes = NULL;
    if (png_get_iCCP(state->png, state->info, &name, &method, &bytes, &size))
        TF_TRY(io_blob_set(&metadata->blocks[IO_ICC], bytes, size));
    if (png_get_eXIf_1(state->png, state->info, &size, &bytes))
        TF_TRY(io_blob_set(&metadata->blocks[IO_EXIF], bytes, size));
    png_textp texts = NULL;
    for (int i = png_get_text(state->png, state->info, &texts, NULL); i-- > 0;)
        if (strcmp(texts[i].key, IO_PNG_XMP) == 0)
            TF_TRY(io_blob_set(&metadata->blocks[IO_XMP], texts[i].text, strlen(texts[i].text)));
    return TEXFFT_OK;
}

/* libpng would paint an index beyond the palette black. The indices lead each row. */
static texfft_status expand_palette(const codec *state, const io_picture *picture)
{
    png_colorp colours = NULL;
    png_bytep opacities = NULL;
    int count = 0, clear = 0;
    png_get_PLTE(state->png, state->info, &colours, &count);
    png_get_tRNS(state->png, state->info, &opacities, &clear, NULL);
    for (size_t y = 0; y < picture->height; y++) {
        unsigned char *row = io_row(picture, y);
        for (size_t x = picture->width; x-- > 0;) {
            const int index = row[x];
            if (index >= count)
                return IO_CORRUPT("PNG", "a pixel lies outside its palette");
            const png_byte pixel[] = {colours[index].red, colours[index].green, colours[index].blue,
                                      index < clear ? opacities[index] : UINT8_MAX};
            memcpy(row + x * picture->channels, pixel, picture->channels);
        }
    }
    return TEXFFT_OK;
}

static texfft_status decode(codec *state, io_picture *picture)
{
    if (!state->info)
        return TF_OUT_OF_MEMORY();
    if (setjmp(png_jmpbuf(state->png)))
        return TEXFFT_ERROR_INVALID;
    png_structp png = state->png;
    png_infop info = state->info;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_read_fn(png, state, read_bytes);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);

    const int type = png_get_color_type(png, info), bits = png_get_bit_depth(png, info);
    const bool indexed = type == PNG_COLOR_TYPE_PALETTE;
    const bool alpha = type & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    picture->pages = 1;
    picture->sample = bits == 16 ? IO_UINT16 : IO_UINT8;
    picture->metadata.bits = indexed ? 8 : bits;
    io_set_channels(picture, (type & PNG_COLOR_MASK_COLOR ? 3u : 1u) + alpha);
    TF_TRY(io_check_picture(picture, state->source, 0));
    /* Deflate shrinks by 1032 at the most, and libpng would clear two vast rows to find out. */
    if ((double)picture->width * (double)picture->height * bits / 8 >
        1032 * (double)state->source->size)
        return IO_TRUNCATED("PNG");
    TF_TRY(io_begin_picture(picture, state->source, 2 * (double)io_row_bytes(picture)));

    (indexed ? png_set_packing : png_set_expand)(png);
    if (!IO_HOST_BIG_ENDIAN)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != (indexed ? picture->width : io_row_bytes(picture)))
        return IO_CORRUPT("PNG", "its chunks disagree about its channels");
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++) {
            io_release_now_and_then(&state->source->input, y, io_row_bytes(picture));
            png_read_row(png, io_row(picture, y), NULL);
        }
    png_read_end(png, info);
    if (indexed)
        TF_TRY(expand_palette(state, picture));
    return read_blocks(state, &picture->metadata);
}

static texfft_status read_still(io_picture *picture, const io_source *source)
{
    codec state = {.source = source};
    state.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    state.info = png_create_info_struct(state.png);
    const texfft_status status = decode(&state, picture);
    png_destroy_read_struct(&state.png, &state.info, NULL);
    return status;
}

/* Colour chunks stay true of a filtered picture. Of the others, a small last letter says so. */
static bool is_carried(const chunk *each, const io_metadata *metadata)
{
    if (is(each, "pHYs eXIf") || has_keyword(each, "Software") || has_keyword(each, IO_PNG_XMP) ||
        (is(each, "sRGB") && metadata->blocks[IO_ICC].size))
        return false;
    if (is(each, "bKGD")) /* One byte would be an index of the palette. */
        return each->content.size > 1 && metadata->bits >= 8;
    return is(each, "gAMA cHRM sRGB cICP mDCV cLLI sCAL sTER") ||
           (each->type[0] >= 'a' && each->type[3] >= 'a');
}

/* The file's header with the frame's size, its palette, and the pixels that follow `control`. */
static void put_frame(FILE *stream, const io_source *source, const io_blob *leading, chunk control)
{
    unsigned char header[HEADER_BYTES];
    memcpy(header, source->bytes + SIGNATURE_BYTES + 8, sizeof header);
    memcpy(header, control.content.bytes + IO_FRAME_WIDTH, 8);
    fputs(IO_PNG_SIGNATURE, stream);
    io_png_write_chunk(stream, "IHDR", (io_blob){header, sizeof header}, (io_blob){0});
    if (leading->size)
        fwrite(leading->bytes, 1, leading->size, stream);
    for (chunk each = control; next_chunk(source, &each) && !is(&each, "fcTL");) {
        const size_t skipped = is(&each, "fdAT") ? 4 : 0;
        if (is(&each, "IDAT fdAT") && each.content.size >= skipped)
            io_png_write_chunk(
                stream, "IDAT", (io_blob){0},
                (io_blob){each.content.bytes + skipped, each.content.size - skipped});
    }
    io_png_write_chunk(stream, "IEND", (io_blob){0}, (io_blob){0});
}

static texfft_status read_frame(io_animation *animation, const io_source *source,
                                const io_blob *leading, chunk control)
{
    const unsigned char *fields = control.content.bytes;
    const int disposal = fields[IO_FRAME_DISPOSAL];
    const io_frame frame = {io_integer(fields + IO_FRAME_LEFT, 4, true),
                            io_integer(fields + IO_FRAME_TOP, 4, true),
                            io_integer(fields + IO_FRAME_WIDTH, 4, true),
                            io_integer(fields + IO_FRAME_HEIGHT, 4, true),
                            disposal <= IO_RESTORE ? (io_disposal)disposal : IO_LEAVE,
                            fields[IO_FRAME_BLEND] && animation->pages > 0};
    TF_TRY(io_begin_frame(animation, frame));
    char *bytes = NULL;
    io_source still = {.options = source->options};
    FILE *stream = open_memstream(&bytes, &still.size);
    if (!stream)
        return TF_OUT_OF_MEMORY();
    put_frame(stream, source, leading, control);
    if (fclose(stream) != 0) {
        free(bytes);
        return TF_OUT_OF_MEMORY();
    }
    still.bytes = (unsigned char *)bytes;
    io_picture pixels = {0};
    texfft_status status = read_still(&pixels, &still);
    if (status == TEXFFT_OK && pixels.channels != animation->picture->channels)
        status = IO_CORRUPT("PNG", "its frames disagree about their channels");
    for (size_t y = 0; status == TEXFFT_OK && y < frame.height; y++)
        io_draw_row(animation, y, io_row(&pixels, y));
    io_picture_free(&pixels);
    free(bytes);
    return status;
}

static bool is_control(const chunk *each)
{
    return is(each, "fcTL") && each->content.size == IO_FRAME_BYTES;
}

/* Replaces the still picture, which libpng has checked the whole file for, by the frames. */
static texfft_status read_frames(io_picture *picture, const io_source *source, size_t frames)
{
    free(picture->data);
    picture->data = NULL;
    picture->pages = frames;
    TF_TRY(io_begin_picture(picture, source, 2 * (double)io_picture_page_bytes(picture)));
    io_animation animation = {.picture = picture};
    io_blob leading = {0};
    texfft_status status = TEXFFT_OK;
    for (chunk each = {0}; status == TEXFFT_OK && next_chunk(source, &each);)
        if (is(&each, "PLTE tRNS"))
            status = io_blob_append(&leading, each.start, each.content.size + IO_CHUNK_OVERHEAD);
    for (chunk each = {0}; status == TEXFFT_OK && next_chunk(source, &each);)
        if (is(&each, "IDAT") && animation.pages == 0)
            picture->metadata.left_behind = "still picture for viewers that cannot animate";
        else if (is_control(&each))
            status = read_frame(&animation, source, &leading, each);
    io_blob_free(&leading);
    io_blob_free(&animation.hidden);
    return status;
}

static texfft_status read_png(io_picture *picture, const io_source *source)
{
    TF_TRY(read_still(picture, source));
    io_metadata *metadata = &picture->metadata;
    io_blob *timing = &metadata->blocks[IO_TIMING];
    for (chunk each = {0}; next_chunk(source, &each);) {
        const unsigned char *fields = each.content.bytes;
        if (is_carried(&each, metadata)) {
            TF_TRY(io_blob_append(&metadata->blocks[IO_PNG_CHUNKS], each.start,
                                  each.content.size + IO_CHUNK_OVERHEAD));
        } else if (is(&each, "acTL") && each.content.size == 8) {
            const io_delay plays = {.ticks = (uint32_t)io_integer(fields + 4, 4, true)};
            TF_TRY(io_blob_set(timing, &plays, sizeof plays));
        } else if (is_control(&each) && timing->size) {
            const uint32_t rate = (uint32_t)io_integer(fields + IO_FRAME_DELAY + 2, 2, true);
            const io_delay delay = {(uint32_t)io_integer(fields + IO_FRAME_DELAY, 2, true),
                                    rate ? rate : 100};
            TF_TRY(io_blob_append(timing, &delay, sizeof delay));
        }
    }
    if (timing->size > 2 * sizeof(io_delay))
        TF_TRY(read_frames(picture, source, timing->size / sizeof(io_delay) - 1));
    else
        io_blob_free(timing);
    TF_TRY(io_finish_photograph(picture, 0));
    if (picture->pages > 1)
        io_name_frames(picture);
    return TEXFFT_OK;
}

const io_format io_png = {
    .name = "PNG",
    .extensions = {"png"},
    .capabilities = IO_HAS_8 | IO_HAS_16 | IO_HAS_GREY | IO_HAS_RGB | IO_HAS_ALPHA |
                    IO_HAS_RESOLUTION | IO_HAS_ICC | IO_HAS_CHUNKS | IO_HAS_PAGES | IO_HAS_EXIF |
                    IO_HAS_COMMENT,
    .longest_side = 1 << 27, /* A row must fit one chunk. */
    .recognise = recognise,
    .read = read_png,
    .write = io_png_write,
    .is_marked = is_marked,
};
