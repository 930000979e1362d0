/* Truevision TGA, through stb_image. */
#include "io/orientation.h"
#include "io/photo/stb.h"

#include <stb_image_write.h>

/* Offsets in the header, and the bits of its fields. */
enum { ID_BYTES, HAS_PALETTE, TYPE, COLOURS = 5, COLOUR_BITS = 7, WIDTH = 12, HEIGHT = 14 };
enum { BITS = 16, DESCRIPTOR, HEADER_BYTES };
enum { INDEXED = 1, RUN_LENGTH = 8, RIGHT_TO_LEFT = 0x10, REPEAT = 0x80 };

static bool is_depth(int bits)
{
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

/* There is no signature, so the header must be plausible. */
static bool recognise(const io_source *source)
{
    const unsigned char *head = source->bytes;
    if (source->size < HEADER_BYTES)
        return false;
    const int type = head[TYPE] & ~RUN_LENGTH;
    return type >= 1 && type <= 3 && head[HAS_PALETTE] == (type == INDEXED) &&
           is_depth(head[BITS]) && (type != INDEXED || is_depth(head[COLOUR_BITS])) &&
           io_little(head + WIDTH, 2) && io_little(head + HEIGHT, 2);
}

/* stb_image would let a run pass the end, and paint an index beyond the palette as the first. */
static texfft_status check_whole(const io_source *source, size_t pixels)
{
    const unsigned char *head = source->bytes;
    const size_t pixel_bytes = tf_ceil_div(head[BITS], 8);
    const size_t colours = head[HAS_PALETTE] ? io_little(head + COLOURS, 2) : 0;
    io_scanner file = {head, head + source->size};
    if (head[HAS_PALETTE] && (colours == 0 || io_little(head + COLOURS - 2, 2) != 0))
        return IO_REFUSE("the TGA file's palette does not start at colour 0, which is unsupported");
    if (!io_scan_skip(&file, HEADER_BYTES + (size_t)head[ID_BYTES] +
                                 colours * tf_ceil_div(head[COLOUR_BITS], 8)))
        return IO_TRUNCATED("TGA");

    while (pixels > 0) {
        size_t count = pixels, stored = pixels;
        if (head[TYPE] & RUN_LENGTH) {
            if (!io_scan_skip(&file, 1))
                return IO_TRUNCATED("TGA");
            count = file.at[-1] % REPEAT + 1u;
            stored = file.at[-1] & REPEAT ? 1 : count;
        }
        if (count > pixels)
            return IO_CORRUPT("TGA", "a run passes the last pixel");
        const unsigned char *values = file.at;
        if (!io_scan_skip(&file, stored * pixel_bytes))
            return IO_TRUNCATED("TGA");
        for (size_t i = 0; colours && i < stored; i++)
            if (io_little(values + i * pixel_bytes, pixel_bytes) >= colours)
                return IO_CORRUPT("TGA", "a pixel lies outside its palette");
        pixels -= count;
    }
    return TEXFFT_OK;
}

static texfft_status read_tga(io_picture *picture, const io_source *source)
{
    picture->width = io_little(source->bytes + WIDTH, 2);
    picture->height = io_little(source->bytes + HEIGHT, 2);
    picture->pages = picture->channels = 1;
    TF_TRY(io_check_picture(picture, source, 0));
    TF_TRY(check_whole(source, picture->width * picture->height));
    TF_TRY(io_stb_decode(picture, source, "TGA"));
    /* stb_image applies the vertical half of the orientation. */
    return io_orient(picture, source->bytes[DESCRIPTOR] & RIGHT_TO_LEFT ? 2 : 1);
}

static texfft_status write_tga(const io_picture *picture, const io_sink *sink)
{
    TF_TRY(io_stb_check_writable(picture, "TGA"));
    stbi_write_tga_to_func(io_stb_write, sink->stream, (int)picture->width, (int)picture->height,
                           (int)picture->channels, picture->data);
    io_stb_write_mark(sink);
    return TEXFFT_OK;
}

const io_format io_tga = {
    .name = "TGA",
    .extensions = {"tga"},
    .capabilities = IO_HAS_8 | IO_HAS_GREY | IO_HAS_RGB | IO_HAS_ALPHA,
    .longest_side = UINT16_MAX,
    .recognise = recognise,
    .read = read_tga,
    .write = write_tga,
    .is_marked = io_stb_is_marked,
};
