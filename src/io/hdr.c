/* Radiance HDR, through stb_image. A pixel is three 8-bit fractions and their shared exponent. */
#include "io/stb.h"

#include <stb_image_write.h>

enum { PIXEL_BYTES = 4, REPEAT = 128 };

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "#?RADIANCE\n") || IO_STARTS_WITH(source, "#?RGBE\n");
}

static texfft_status read_header(io_scanner *file, io_picture *picture)
{
    /* An empty line ends the variables, and one line of sizes follows. */
    while (io_scan_left(file) >= 2 && memcmp(file->at, "\n\n", 2) != 0)
        file->at++;
    if (!io_scan_skip(file, 2) || !memchr(file->at, '\n', io_scan_left(file)))
        return IO_TRUNCATED("HDR");
    io_scanner line = {file->at, memchr(file->at, '\n', io_scan_left(file))};
    file->at = line.end + 1;
    if (!io_scan_word(&line, "-Y") || !io_scan_number(&line, &picture->height) ||
        !io_scan_word(&line, "+X") || !io_scan_number(&line, &picture->width))
        return IO_REFUSE("the HDR file's sizes are not of the form '-Y height +X width'");
    return TEXFFT_OK;
}

static bool starts_coded_row(const io_scanner *file)
{
    return io_scan_left(file) >= 4 && file->at[0] == 2 && file->at[1] == 2 && file->at[2] < 128;
}

/* A coded row has a marker, and then runs for each byte of the pixels in turn. */
static texfft_status skip_coded_row(io_scanner *file, size_t width)
{
    if (io_scan_left(file) >= 4 && !starts_coded_row(file))
        return IO_CORRUPT("HDR", "a row has no marker");
    if (!io_scan_skip(file, 4))
        return IO_TRUNCATED("HDR");
    for (int component = 0; component < PIXEL_BYTES; component++)
        for (size_t left = width, count = 0; left > 0; left -= count) {
            const int lead = io_peek(file);
            count = (size_t)(lead > REPEAT ? lead - REPEAT : lead);
            if (lead < 0 || !io_scan_skip(file, lead > REPEAT ? 2 : 1 + count))
                return IO_TRUNCATED("HDR");
            if (count == 0 || count > left)
                return IO_CORRUPT("HDR", "a run does not fit its row");
        }
    return TEXFFT_OK;
}

static texfft_status read_hdr(io_picture *picture, const io_source *source)
{
    io_scanner file = {source->bytes, source->bytes + source->size};
    TF_TRY(read_header(&file, picture));
    picture->pages = 1;
    picture->channels = 3;
    picture->sample = IO_FLOAT32;
    TF_TRY(io_check_picture(picture, source, 0));
    if (picture->width >= 8 && picture->width <= INT16_MAX && starts_coded_row(&file))
        for (size_t y = 0; y < picture->height; y++)
            TF_TRY(skip_coded_row(&file, picture->width));
    else if (!io_scan_skip(&file, picture->width * picture->height * PIXEL_BYTES))
        return IO_TRUNCATED("HDR");
    return io_stb_decode(picture, source, "HDR");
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
    for (size_t i = 0; i < io_picture_samples(picture); i++) {
        to[i] = from[i] > 0 ? from[i] : 0;
        if (from[i] < -1.0f / 512)
            io_warn(sink->options.warnings, "HDR has no negative samples, so they were clipped");
    }
    stbi_write_hdr_to_func(io_stb_write, sink->stream, (int)picture->width, (int)picture->height,
                           (int)picture->channels, to);
    io_picture_free(&positive);
    return TEXFFT_OK;
}

const io_format io_hdr = {
    .name = "HDR",
    .extensions = {"hdr"},
    .capabilities = IO_HAS_FLOAT | IO_HAS_GREY | IO_HAS_RGB,
    .longest_side = IO_STB_LONGEST_SIDE,
    .recognise = recognise,
    .read = read_hdr,
    .write = write_hdr,
};
