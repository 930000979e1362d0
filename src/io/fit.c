/* Fits a picture's colour, channels, pages and metadata to a format. */
#include "io/fit.h"

#include "io/memory.h"

#include <stdlib.h>
#include <string.h>

/* Fills `to`, whose colours differ. `level` takes a sample of `from` to 0..1. */
static void recolour(const io_picture *to, const io_picture *from, io_scale level)
{
    const size_t colours = io_colour_channels(to->colour), given = io_colour_channels(from->colour);
    for (size_t pixel = 0; pixel < to->width * to->height * to->pages; pixel++) {
        const size_t start = pixel * from->channels, end = start + from->channels;
        double value[4];
        for (size_t k = 0; k < 4; k++)
            value[k] = io_apply(level, io_load(from->data, from->sample, start + k % given));
        if (from->colour == IO_CMYK && to->colour != IO_CMYK)
            for (size_t k = 0; k < 3; k++)
                value[k] = (1 - io_clip(value[k])) * (1 - io_clip(value[3]));
        if (to->colour == IO_GREY && from->colour != IO_GREY) /* Rec. 709 luma. */
            value[0] = 0.2126 * value[0] + 0.7152 * value[1] + 0.0722 * value[2];
        for (size_t k = 0; k < colours; k++)
            io_store(to->data, to->sample, pixel * to->channels + k, value[k]);
        /* The channels after the colours keep their places from the end, as alpha must. */
        for (size_t back = 1; back <= to->channels - colours; back++)
            io_store(to->data, to->sample, (pixel + 1) * to->channels - back,
                     io_apply(from->alpha && back == 1 ? (io_scale){0} : level,
                              io_load(from->data, from->sample, end - back)));
    }
}

texfft_status io_cmyk_to_rgb(io_picture *picture)
{
    io_picture rgb = *picture;
    rgb.colour = IO_RGB;
    rgb.channels--;
    rgb.metadata.blocks[IO_ICC] = (io_blob){0};
    TF_TRY(io_picture_create(&rgb, &rgb));
    recolour(&rgb, picture, (io_scale){0});
    io_picture_free(picture);
    *picture = rgb;
    return TEXFFT_OK;
}

/* Planes of an array, or a microscope's channels, are shown as colours and opacity. */
static io_picture as_shown(const io_picture *picture, const io_format *format, const io_sink *sink)
{
    io_picture shown = *picture;
    const io_metadata *source = &picture->metadata;
    const bool stacks = format->capabilities & IO_HAS_STACKS;
    if (!stacks && shown.colour == IO_GREY && shown.channels - shown.alpha == 3)
        shown.colour = IO_RGB;
    if (source->from_array && shown.channels == io_colour_channels(shown.colour) + 1 &&
        (!stacks || !source->measured || (source->full_scale == 1 && sink->encoding.floating)))
        shown.alpha = true;
    return shown;
}

static texfft_status fit_channels(io_picture *picture, const io_format *format, const io_sink *sink)
{
    const unsigned has = format->capabilities;
    if (has & IO_HAS_STACKS)
        return TEXFFT_OK;
    if (picture->pages > 1 && !(has & IO_HAS_PAGES))
        return IO_REFUSE("%s holds one page, and the picture has %zu; write TIFF, FITS or .npy",
                         format->name, picture->pages);
    if (picture->channels > io_colour_channels(picture->colour) + picture->alpha)
        return IO_REFUSE("%s cannot hold the picture's %zu channels; write TIFF, FITS or .npy",
                         format->name, picture->channels);
    if (picture->alpha && !(has & IO_HAS_ALPHA)) {
        TF_TRY(io_lose(sink, "%s has no alpha channel, so transparency is lost", format->name));
        picture->alpha = false;
    }
    if (picture->colour != IO_GREY && !(has & IO_HAS_RGB)) {
        TF_TRY(io_lose(sink, "%s has no colour, so the picture becomes grey", format->name));
        picture->colour = IO_GREY;
    } else if (picture->colour == IO_CMYK && !(has & IO_HAS_CMYK)) {
        TF_TRY(io_lose(sink, "%s has no CMYK, so the picture becomes RGB", format->name));
        picture->colour = IO_RGB;
    } else if (picture->colour == IO_GREY && !(has & IO_HAS_GREY)) {
        io_warn(sink->options.warnings, "%s has no grey, so the picture was written as RGB",
                format->name);
        picture->colour = IO_RGB;
    }
    picture->channels = io_colour_channels(picture->colour) + picture->alpha;
    return TEXFFT_OK;
}

static const struct block_kind {
    unsigned capability;
    const char *name;
} block_kinds[IO_BLOCK_COUNT] = {
    [IO_ICC] = {IO_HAS_ICC, "the colour profile"},
    [IO_EXIF] = {IO_HAS_EXIF, "Exif"},
    [IO_XMP] = {IO_HAS_EXIF, "XMP"},
    [IO_IPTC] = {IO_HAS_IPTC, "the IPTC record"},
    [IO_COMMENT] = {IO_HAS_COMMENT, "the comment"},
    [IO_PNG_CHUNKS] = {IO_HAS_CHUNKS, "PNG's colour and text chunks"},
    [IO_TIMING] = {IO_HAS_CHUNKS, "the animation's timing"},
    [IO_TAGS] = {IO_HAS_TAGS, "the TIFF tags"},
    [IO_IMAGEJ] = {IO_HAS_TAGS, "ImageJ's scale and axes"},
    [IO_OME] = {IO_HAS_TAGS, "the OME-XML"},
    [IO_SHAPED] = {IO_HAS_TAGS, "tifffile's description"},
    [IO_JPEG_SEGMENTS] = {IO_HAS_SEGMENTS, "JPEG's own segments"},
    [IO_RADIANCE] = {IO_HAS_VARIABLES, "the HDR header"},
    [IO_FITS_CARDS] = {IO_HAS_CARDS, "the FITS header"},
};

static texfft_status fit_metadata(io_metadata *metadata, bool recoloured, const io_format *format,
                                  const io_sink *sink)
{
    const unsigned has = format->capabilities;
    char lost[200] = "";
    const char *parts[IO_BLOCK_COUNT + 2];
    size_t count = 0;
    for (int i = 0; i < IO_BLOCK_COUNT; i++)
        if (metadata->blocks[i].size &&
            (!(has & block_kinds[i].capability) || (i == IO_ICC && recoloured))) {
            parts[count++] = block_kinds[i].name;
            metadata->blocks[i] = (io_blob){0};
        }
    if (metadata->dpi[0] > 0 && !metadata->unitless && !(has & IO_HAS_RESOLUTION))
        parts[count++] = "the resolution";
    if (metadata->units && !(has & IO_HAS_CARDS))
        parts[count++] = "the other FITS units";
    for (size_t i = 0; i < count; i++)
        snprintf(lost + strlen(lost), sizeof lost - strlen(lost), "%s%s",
                 i == 0          ? ""
                 : i + 1 < count ? ", "
                                 : " or ",
                 parts[i]);
    if (count > 0)
        TF_TRY(io_lose(sink, "%s has no place for %s", format->name, lost));
    if (metadata->left_behind)
        TF_TRY(io_lose(sink, "the result lacks the input's %s", metadata->left_behind));
    if (sink->options.whole && has & IO_IS_LOSSY && !metadata->lossy)
        return io_lose(sink, "its name asks for %s, which would compress it with loss",
                       format->name);
    return TEXFFT_OK;
}

texfft_status io_fit_fields(io_picture *fitted, const io_picture *picture, const io_format *format,
                            const io_sink *sink)
{
    *fitted = as_shown(picture, format, sink);
    const io_colour shown = fitted->colour;
    if (picture->width > format->longest_side || picture->height > format->longest_side)
        return IO_REFUSE("%s holds at most %zu pixels a side, and the picture is %zu x %zu",
                         format->name, format->longest_side, picture->width, picture->height);
    TF_TRY(fit_channels(fitted, format, sink));
    return fit_metadata(&fitted->metadata, fitted->colour != shown, format, sink);
}

texfft_status io_fit_samples(io_picture *fitted, const io_picture *picture, const io_format *format,
                             const io_sink *sink)
{
    if (format->capabilities & IO_HAS_ANY_NUMBER)
        return TEXFFT_OK;
    const io_encoding *encoding = &sink->encoding;
    fitted->sample = io_sample_for_encoding(*encoding, TEXFFT_SINGLE);
    fitted->metadata.measured = false;
    io_picture shown = as_shown(picture, format, sink);
    shown.alpha = picture->alpha;
    const bool same = fitted->channels == shown.channels && fitted->colour == shown.colour;
    if (same && fitted->sample == picture->sample && io_is_native(encoding, picture->sample))
        return TEXFFT_OK;
    fitted->data = io_allocate(io_picture_bytes(fitted));
    if (!fitted->data)
        return TEXFFT_ERROR_OUT_OF_MEMORY;
    if (same) {
        io_pack(fitted->data, encoding, io_picture_run(picture, 0, 1), io_picture_samples(picture));
        return TEXFFT_OK;
    }
    const double unit = encoding->counts ? io_white(picture->sample) : 1;
    const double span = encoding->counts ? io_gain(encoding->scale) * io_white(fitted->sample) : 1;
    recolour(fitted, &shown, (io_scale){unit / span, -encoding->scale.offset / span});
    return TEXFFT_OK;
}
