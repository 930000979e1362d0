/* Moving pixels between the host, textures and planes. */
#include "imaging/channels.h"

#include "imaging/pass.h"
#include "math/integer.h"

#include "load.glsl.h"
#include "recentre.glsl.h"
#include "store.glsl.h"

static const struct {
    float levels;
    texfft_format formats[4]; /* By channels. */
} samples[] = {
    {255, {TEXFFT_R8, TEXFFT_RG8, TEXFFT_RGBA8, TEXFFT_RGBA8}},
    {65535, {TEXFFT_R16, TEXFFT_RG16, TEXFFT_RGBA16, TEXFFT_RGBA16}},
    {0, {TEXFFT_R32F, TEXFFT_RG32F, TEXFFT_RGBA32F, TEXFFT_RGBA32F}},
};

static const imaging_plane none;

static int layer_channels(int channels, int layer)
{
    return channels - 4 * layer < 4 ? channels - 4 * layer : 4;
}

/* ---- The host -------------------------------------------------------------------------------- */

void imaging_set_subject(imaging *gpu, imaging_size size)
{
    if (!imaging_same_size(gpu->subject, size))
        imaging_trim(gpu);
    gpu->subject = size;
}

imaging_texture imaging_texture_like(imaging *gpu, const imaging_picture *picture)
{
    imaging_texture texture = {.size = imaging_checked_size(gpu, picture->width, picture->height)};
    if (imaging_ok(gpu) && (picture->channels < 1 || picture->channels > IMAGING_MAX_CHANNELS))
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_UNSUPPORTED,
                                  "the picture has %zu channels, but 1 to %d can be filtered",
                                  picture->channels, IMAGING_MAX_CHANNELS));
    if (imaging_ok(gpu) && (unsigned)picture->sample > IMAGING_FLOAT32)
        imaging_note(gpu,
                     TF_FAIL(TEXFFT_ERROR_INVALID, "a texture cannot hold the picture's samples"));
    if (imaging_ok(gpu) && imaging_depth(picture) > 1)
        imaging_note(gpu,
                     TF_FAIL(TEXFFT_ERROR_INVALID, "this works on one plane, not on a volume"));
    if (!imaging_ok(gpu))
        return texture;
    texture.channels = (int)picture->channels;
    texture.sample = picture->sample;
    texture.alpha = imaging_colours(picture) < picture->channels;
    for (int layer = 0; layer < imaging_texture_layers(&texture); layer++) {
        const int channels = layer_channels(texture.channels, layer);
        texture.layers[layer] =
            imaging_take(gpu, samples[texture.sample].formats[channels - 1], texture.size);
    }
    return texture;
}

imaging_texture imaging_floats_like(imaging *gpu, const imaging_texture *model)
{
    imaging_texture texture = imaging_texture_like(
        gpu, &(imaging_picture){(size_t)model->size.width, (size_t)model->size.height,
                                (size_t)model->channels, IMAGING_FLOAT32, .alpha = model->alpha});
    texture.units = model->units;
    return texture;
}

void imaging_give_texture(imaging *gpu, const imaging_texture *texture)
{
    for (int layer = 0; layer < imaging_texture_layers(texture); layer++)
        imaging_give(gpu, texture->layers[layer]);
}

static void transfer(imaging *gpu, const imaging_texture *texture, void *data, bool up)
{
    const size_t bytes = imaging_sample_bytes(texture->sample);
    for (int layer = 0; layer < imaging_texture_layers(texture); layer++) {
        const imaging_texels texels = {(char *)data + 4 * bytes * (size_t)layer, texture->sample,
                                       layer_channels(texture->channels, layer), texture->channels};
        (up ? imaging_write_texels : imaging_read_texels)(gpu, texture->layers[layer], texels);
    }
}

imaging_texture imaging_upload(imaging *gpu, const imaging_picture *picture)
{
    const imaging_texture texture = imaging_texture_like(gpu, picture);
    transfer(gpu, &texture, picture->data, true);
    return texture;
}

imaging_texture imaging_upload_subject(imaging *gpu, const imaging_picture *picture)
{
    imaging_set_subject(gpu, imaging_checked_size(gpu, picture->width, picture->height));
    return imaging_upload(gpu, picture);
}

imaging_texture imaging_upload_work(imaging *gpu, const imaging_work *work)
{
    imaging_texture texture = imaging_upload_subject(gpu, &work->source);
    texture.units = &work->units;
    return texture;
}

void imaging_download(imaging *gpu, const imaging_texture *texture, const imaging_picture *picture)
{
    if (!imaging_ok(gpu) || !imaging_note(gpu, tf_device_check(gpu->device, "filtering a picture")))
        return;
    gpu->downloaded = true;
    transfer(gpu, texture, picture->data, false);
}

void imaging_expect(imaging *gpu, const imaging_picture *result, imaging_size size, int channels)
{
    if (imaging_ok(gpu) &&
        (result->width != (size_t)size.width || result->height != (size_t)size.height ||
         result->channels != (size_t)channels))
        imaging_note(gpu, TF_FAIL(TEXFFT_ERROR_INVALID,
                                  "the result must have %d by %d pixels and %d channels",
                                  size.width, size.height, channels));
}

/* ---- To planes ------------------------------------------------------------------------------- */

/* Rec. 709 for three colours. Any others count alike, up to the first four. */
static void luminance_weights(int colours, float weights[4])
{
    static const float rec709[] = {0.2126F, 0.7152F, 0.0722F};
    const int used = layer_channels(colours, 0);
    for (int i = 0; i < used; i++)
        weights[i] = colours == 3 ? rec709[i] : 1.0F / (float)used;
}

double imaging_zero_level(const imaging_texture *source, int channel)
{
    const imaging_units *units = source->units;
    if (!units || source->alpha)
        return 0;
    if (channel != IMAGING_LUMINANCE)
        return -units->offset[channel] / units->scale;
    float weights[4] = {0};
    luminance_weights(source->channels, weights);
    double level = 0;
    for (int i = 0; i < 4; i++)
        level -= weights[i] * (units->offset[i] / units->scale);
    return level;
}

imaging_plane imaging_load(imaging *gpu, const imaging_texture *source, int channel,
                           imaging_placement placement)
{
    const int colours = imaging_texture_colours(source);
    float weights[4] = {0}, opacity_weights[4] = {0};
    if (channel == IMAGING_LUMINANCE)
        luminance_weights(colours, weights);
    else
        weights[channel % 4] = 1;
    const imaging_plane layer = source->layers[channel == IMAGING_LUMINANCE ? 0 : channel / 4];
    const bool premultiply = source->alpha && channel != colours;
    opacity_weights[colours % 4] = 1;
    return imaging_map(
        gpu, embedded_load_glsl, TEXFFT_R32F, placement.size,
        UNIFORMS(U_PLANE("source", layer),
                 U_PLANE("opacity", premultiply ? source->layers[colours / 4] : none),
                 U_VEC4("weights", 1, weights), U_OPTION("OPACITY", premultiply),
                 U_VEC4("opacity_weights", 1, opacity_weights), U_SIZE("size", source->size),
                 U_INT("edge", placement.edge), U_FLOAT("outside", placement.outside)));
}

imaging_plane imaging_place(imaging *gpu, imaging_plane plane, imaging_placement placement)
{
    const imaging_texture source = {plane.size, 1, IMAGING_FLOAT32, .layers = {plane}};
    const imaging_plane placed = imaging_load(gpu, &source, 0, placement);
    imaging_give(gpu, plane);
    return placed;
}

/* ---- And back -------------------------------------------------------------------------------- */

static void store(imaging *gpu, imaging_filtered filtered, imaging_plane opacity,
                  const imaging_texture *result, int channel)
{
    imaging_merge(gpu, embedded_store_glsl, result->layers[channel / 4], channel % 4,
                  UNIFORMS(U_PLANE("plane", filtered.plane), U_PLANE("odd", filtered.odd),
                           U_OPTION("ODD", filtered.odd.name), U_PLANE("offset", filtered.offset),
                           U_OPTION("OFFSET", filtered.offset.name), U_PLANE("opacity", opacity),
                           U_OPTION("OPACITY", opacity.name),
                           U_FLOAT("levels", samples[result->sample].levels)));
    imaging_give(gpu, filtered.plane);
    imaging_give(gpu, filtered.odd);
    imaging_give(gpu, filtered.offset);
}

imaging_plane imaging_assemble(imaging *gpu, imaging_filtered filtered, imaging_size size)
{
    const imaging_texture plain = {size, 1, IMAGING_FLOAT32,
                                   .layers = {imaging_take(gpu, TEXFFT_R32F, size)}};
    store(gpu, filtered, none, &plain, 0);
    return plain.layers[0];
}

static imaging_plane result_opacity(imaging *gpu, const imaging_texture *source, bool averages,
                                    imaging_channel_filter *filter, void *user, imaging_size size)
{
    const int channel = imaging_texture_colours(source);
    return averages ? imaging_assemble(gpu, filter(gpu, user, channel), size)
                    : imaging_load_plain(gpu, source, channel);
}

/* Takes the place of `filtered`. `outline` is the filtered opacity. */
static imaging_filtered recentre(imaging *gpu, const imaging_texture *source, int channel,
                                 imaging_filtered filtered, imaging_plane opacity,
                                 imaging_plane outline, bool keep_mean)
{
    const imaging_plane colour = imaging_load_plain(gpu, source, channel);
    const imaging_plane parts[] = {imaging_assemble(gpu, filtered, source->size),
                                   imaging_sum(gpu, colour), imaging_sum(gpu, opacity), colour};
    const imaging_plane centred = imaging_map(
        gpu, embedded_recentre_glsl, TEXFFT_R32F, source->size,
        UNIFORMS(U_PLANE("filtered", parts[0]), U_PLANE("colour_sum", parts[1]),
                 U_PLANE("opacity_sum", parts[2]), U_PLANE("opacity", opacity),
                 U_PLANE("filtered_opacity", outline), U_FLOAT("mean_gain", keep_mean)));
    for (size_t i = 0; i < TF_COUNT(parts); i++)
        imaging_give(gpu, parts[i]);
    return (imaging_filtered){.plane = centred};
}

void imaging_each_channel(imaging *gpu, const imaging_texture *source, imaging_response response,
                          imaging_channel_filter *filter, void *user, const imaging_texture *result)
{
    if (!imaging_ok(gpu))
        return;
    const int colours = imaging_texture_colours(source);
    const bool averages = response == IMAGING_AVERAGES;
    const bool centred = source->alpha && !averages && response != IMAGING_SCALES;
    const imaging_plane opacity =
        source->alpha ? result_opacity(gpu, source, averages, filter, user, result->size) : none;
    const imaging_plane outline =
        centred ? result_opacity(gpu, source, true, filter, user, result->size) : none;
    for (int channel = 0; channel < colours && channel < result->channels; channel++) {
        imaging_filtered filtered = filter(gpu, user, channel);
        if (centred)
            filtered = recentre(gpu, source, channel, filtered, opacity, outline,
                                response == IMAGING_KEEPS_MEAN);
        store(gpu, filtered, opacity, result, channel);
    }
    imaging_give(gpu, outline);
    if (colours < result->channels)
        store(gpu, (imaging_filtered){.plane = opacity}, none, result, colours);
}

void imaging_copy_channels(imaging *gpu, const imaging_texture *source,
                           const imaging_texture *result)
{
    imaging_texture opaque = *source;
    opaque.alpha = false;
    for (int channel = 0; channel < result->channels; channel++) {
        const imaging_plane plane = imaging_load_plain(gpu, &opaque, channel);
        store(gpu, (imaging_filtered){.plane = plane}, none, result, channel);
    }
}

void imaging_download_plane(imaging *gpu, imaging_plane plane, const imaging_picture *picture)
{
    imaging_expect(gpu, picture, plane.size, 1);
    const imaging_texture result = imaging_texture_like(gpu, picture);
    store(gpu, (imaging_filtered){.plane = plane}, none, &result, 0);
    imaging_download(gpu, &result, picture);
}
