/* Radiance HDR, through stb_image. A pixel is three 8-bit fractions and their shared exponent. */
#include "io/photo/stb.h"

#include <stb_image_write.h>

enum { LONGEST_RUN = 127 };

#define MARK "SOFTWARE=" IO_MARK

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "#?RADIANCE\n") || IO_STARTS_WITH(source, "#?RGBE\n");
}

static texfft_status read_header(io_scanner *file, io_picture *picture)
{
    /* An empty line ends the variables, and one line of sizes follows. */
    for (const unsigned char *end; (end = memchr(file->at, '\n', io_scan_left(file)));) {
        io_scanner line = {file->at, end};
        if (!io_scan_word(&line, "#?") && !io_scan_word(&line, "FORMAT=") &&
            !io_scan_word(&line, MARK))
            TF_TRY(io_blob_append(&picture->metadata.blocks[IO_RADIANCE], file->at,
                                  (size_t)(end + 1 - file->at)));
        file->at = end + 1;
        if (io_peek(file) == '\n')
            break;
    }
    if (io_peek(file) != '\n' || !io_scan_skip(file, 1) ||
        !memchr(file->at, '\n', io_scan_left(file)))
        return IO_TRUNCATED("HDR");
    io_scanner line = {file->at, memchr(file->at, '\n', io_scan_left(file))};
    file->at = line.end + 1;
    if (!io_scan_word(&line, "-Y") || !io_scan_number(&line, &picture->height) ||
        !io_scan_word(&line, "+X") || !io_scan_number(&line, &picture->width))
        return IO_REFUSE("the HDR file's sizes are not of the form '-Y height +X width'");
    return TEXFFT_OK;
}

static bool is_marked(const io_source *source)
{
    return IO_STARTS_WITH(source, "#?RADIANCE\n" MARK);
}

static texfft_status read_hdr(io_picture *picture, const io_source *source)
{
    io_scanner file = {source->bytes, source->bytes + source->size};
    TF_TRY(read_header(&file, picture));
    picture->pages = 1;
    picture->channels = 3;
    picture->sample = IO_FLOAT32;
    TF_TRY(io_check_picture(picture, source, 0));
    /* A row is four plain bytes a pixel, or a marker and runs for each of the four in turn. */
    const bool coded = picture->width >= 8 && picture->width <= INT16_MAX &&
                       io_scan_left(&file) > 2 && file.at[0] == 2 && file.at[1] == 2 &&
                       file.at[2] < 128;
    const size_t row_bytes =
        coded ? 4 + 8 * tf_ceil_div(picture->width, LONGEST_RUN) : 4 * picture->width;
    if (!io_scan_skip(&file, row_bytes * picture->height))
        return IO_TRUNCATED("HDR");
    return io_stb_decode(picture, source, "HDR");
}

typedef struct writer {
    FILE *stream;
    int calls;
} writer;

/* stb_image_write's first two calls bring its own header. */
static void write_rows(void *context, void *bytes, int count)
{
    writer *state = context;
    if (state->calls++ >= 2)
        io_stb_write(state->stream, bytes, count);
}

static texfft_status write_hdr(const io_picture *picture, const io_sink *sink)
{
    TF_TRY(io_stb_check_writable(picture, "HDR"));
    if (picture->colour == IO_GREY) /* stb_image repeats the channel as it goes. */
        io_warn(sink->options.warnings, "HDR has no grey, so the picture was written as RGB");
    /* A negative sample would wrap round to a bright one. */
    io_picture positive;
    TF_TRY(io_picture_create(&positive, picture));
    const float *from = picture->data;
    float *to = positive.data;
    size_t clipped = 0;
    for (size_t i = 0; i < io_picture_samples(picture); i++) {
        to[i] = from[i] > 0 ? from[i] : 0;
        clipped += !(from[i] >= -1.0f / 512);
    }
    if (clipped)
        io_warn(sink->options.warnings,
                "HDR has no negative or missing samples, so %zu became zero", clipped);
    const io_blob *variables = &picture->metadata.blocks[IO_RADIANCE];
    fprintf(sink->stream, "#?RADIANCE\n%s%sFORMAT=32-bit_rle_rgbe\n\n-Y %zu +X %zu\n",
            sink->marked ? "SOFTWARE=" IO_SOFTWARE "\n" : "",
            variables->size ? (const char *)variables->bytes : "", picture->height, picture->width);
    stbi_write_hdr_to_func(write_rows, &(writer){sink->stream, 0}, (int)picture->width,
                           (int)picture->height, (int)picture->channels, to);
    io_picture_free(&positive);
    return TEXFFT_OK;
}

const io_format io_hdr = {
    .name = "HDR",
    .extensions = {"hdr"},
    .capabilities = IO_HAS_FLOAT | IO_HAS_GREY | IO_HAS_RGB | IO_HAS_VARIABLES,
    .longest_side = IO_STB_LONGEST_SIDE,
    .recognise = recognise,
    .read = read_hdr,
    .write = write_hdr,
    .is_marked = is_marked,
};
