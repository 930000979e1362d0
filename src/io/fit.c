/* Fits a picture's depth, colour, channels and pages to a format. */
#include "io/fit.h"

#include "io/memory.h"

#include <stdlib.h>

io_encoding io_choose_encoding(const io_picture *picture, const io_format *format, int depth)
{
    const unsigned has = format->capabilities;
    const io_metadata *source = &picture->metadata;
    if (depth)
        return (io_encoding){.bits = depth, .floating = depth == 32};

    io_encoding wanted = {source->bits, source->floating, source->is_signed};
    if (source->bits == 0) {
        const bool floating = io_is_float(picture->sample);
        wanted = (io_encoding){8 * (int)io_sample_bytes(picture->sample), floating, false};
        if (floating && !(has & IO_HAS_FLOAT))
            wanted = (io_encoding){.bits = 8};
    }
    int bits = wanted.floating ? 32 : 8;
    while (bits < wanted.bits)
        bits *= 2;
    wanted.bits = bits;

    if (has & IO_HAS_ANY_NUMBER)
        return wanted;
    if (has & IO_HAS_FLOAT && (bits > 16 || !(has & IO_HAS_8)))
        return (io_encoding){.bits = 32, .floating = true};
    return (io_encoding){.bits = bits > 8 && has & IO_HAS_16 ? 16 : 8};
}

/* Fills `to`, which has the same size, from as many pages and channels as it has room for. */
static void remap(const io_picture *to, const io_picture *from)
{
    const size_t pixels = to->width * to->height * to->pages;
    const size_t colours = io_colour_channels(to->colour);
    if (to->colour == from->colour && to->channels == from->channels) {
        io_convert(io_picture_run(to, 0, 1), io_picture_run(from, 0, 1), pixels * to->channels);
        return;
    }
    /* The channels after the colours keep their places from the end, as alpha must. */
    for (size_t back = 1; back <= to->channels - colours; back++)
        io_convert(io_picture_run(to, to->channels - back, to->channels),
                   io_picture_run(from, from->channels - back, from->channels), pixels);

    const size_t given = io_colour_channels(from->colour);
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        double value[4];
        for (size_t k = 0; k < 4; k++)
            value[k] = io_load(from->data, from->sample, pixel * from->channels + k % given);
        if (from->colour == IO_CMYK && to->colour != IO_CMYK)
            for (size_t k = 0; k < 3; k++)
                value[k] = (1 - io_clip(value[k])) * (1 - io_clip(value[3]));
        if (to->colour == IO_GREY && from->colour != IO_GREY) /* Rec. 709 luma. */
            value[0] = 0.2126 * value[0] + 0.7152 * value[1] + 0.0722 * value[2];
        for (size_t k = 0; k < colours; k++)
            io_store(to->data, to->sample, pixel * to->channels + k, value[k]);
    }
}

texfft_status io_cmyk_to_rgb(io_picture *picture)
{
    io_picture rgb = *picture;
    rgb.colour = IO_RGB;
    rgb.channels--;
    rgb.metadata.icc = (io_blob){0};
    TF_TRY(io_picture_create(&rgb, &rgb));
    remap(&rgb, picture);
    io_picture_free(picture);
    *picture = rgb;
    return TEXFFT_OK;
}

static void fit_channels(io_picture *picture, const io_format *format, io_warnings *warnings)
{
    const unsigned has = format->capabilities;
    const size_t channels = picture->channels, colours = io_colour_channels(picture->colour);
    if (picture->metadata.array.rank > 0 && picture->metadata.bits == 0 && channels == colours + 1)
        picture->alpha = true;
    if (has & IO_HAS_STACKS)
        return;

    if (picture->pages > 1)
        io_warn(warnings, "%s holds one page, so only the first of %zu was written", format->name,
                picture->pages);
    picture->pages = 1;
    if (channels > colours + picture->alpha)
        io_warn(warnings, "%s has no extra channels, so %zu of the %zu channels were lost",
                format->name, channels - colours - picture->alpha, channels);
    if (picture->alpha && !(has & IO_HAS_ALPHA)) {
        io_warn(warnings, "%s has no alpha channel, so transparency was lost", format->name);
        picture->alpha = false;
    }
    if (picture->colour != IO_GREY && !(has & IO_HAS_RGB)) {
        io_warn(warnings, "%s has no colour, so the picture was converted to grey", format->name);
        picture->colour = IO_GREY;
    } else if (picture->colour == IO_CMYK && !(has & IO_HAS_CMYK)) {
        io_warn(warnings, "%s has no CMYK, so the picture was converted to RGB", format->name);
        picture->colour = IO_RGB;
    } else if (picture->colour == IO_GREY && !(has & IO_HAS_GREY)) {
        io_warn(warnings, "%s has no grey, so the picture was written as RGB", format->name);
        picture->colour = IO_RGB;
    }
    picture->channels = io_colour_channels(picture->colour) + picture->alpha;
}

static void fit_metadata(io_metadata *metadata, bool recoloured, const io_format *format,
                         io_warnings *warnings)
{
    const unsigned has = format->capabilities;
    if (metadata->icc.size && (recoloured || !(has & IO_HAS_ICC))) {
        io_warn(warnings, "the colour profile was lost in %s", format->name);
        metadata->icc = (io_blob){0};
    }
    if (metadata->dpi[0] > 0 && !metadata->unitless && !(has & IO_HAS_RESOLUTION))
        io_warn(warnings, "the resolution was lost in %s", format->name);
    if (metadata->cards.size && !(has & IO_HAS_CARDS))
        io_warn(warnings, "the FITS header was lost in %s", format->name);
    if (metadata->imagej.size && !(has & IO_HAS_IMAGEJ))
        io_warn(warnings, "ImageJ's scale and axes were lost in %s", format->name);
}

/* A filter's overshoot on an integer picture is expected. Data that was never in 0..1 is not. */
static void warn_of_clipping(const io_picture *picture, io_warnings *warnings)
{
    const io_metadata *source = &picture->metadata;
    if (!warnings || !io_is_float(picture->sample) || (source->bits && !source->floating))
        return;
    const double margin = 0.5 / UINT8_MAX;
    size_t clipped = 0;
    for (size_t i = 0, count = io_picture_samples(picture); i < count; i++)
        clipped += !(fabs(io_load(picture->data, picture->sample, i) - 0.5) <= 0.5 + margin);
    if (clipped)
        io_warn(warnings, "%zu samples outside 0..1 were clipped; a float TIFF or .npy keeps them",
                clipped);
}

texfft_status io_fit(io_picture *fitted, const io_picture *picture, const io_format *format,
                     const io_sink *sink)
{
    *fitted = *picture;
    if (picture->width > format->longest_side || picture->height > format->longest_side)
        return IO_REFUSE("%s holds at most %zu pixels a side, and the picture is %zu x %zu",
                         format->name, format->longest_side, picture->width, picture->height);
    fit_channels(fitted, format, sink->warnings);
    fit_metadata(&fitted->metadata, fitted->colour != picture->colour, format, sink->warnings);
    if (!sink->encoding.floating)
        warn_of_clipping(picture, sink->warnings);
    if (!(format->capabilities & IO_HAS_ANY_NUMBER))
        fitted->sample = io_sample_for_encoding(sink->encoding, TEXFFT_SINGLE);
    if (fitted->sample == picture->sample && fitted->channels == picture->channels &&
        fitted->colour == picture->colour)
        return TEXFFT_OK;
    fitted->data = io_allocate(io_picture_bytes(fitted));
    if (!fitted->data)
        return TEXFFT_ERROR_OUT_OF_MEMORY;
    remap(fitted, picture);
    return TEXFFT_OK;
}
