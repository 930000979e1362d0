/* Calls stb_image, and tidies what it returns. */
#include "io/photo/stb.h"

#include <limits.h>
#include <stb_image.h>

typedef struct reader {
    const io_source *source;
    size_t position;
    bool overrun;
} reader;

/* Past the end it gives bytes of all ones, since a run of length zero would never finish a row. */
static int read_bytes(void *user, char *to, int count)
{
    reader *file = user;
    const size_t taken = tf_min((size_t)count, file->source->size - file->position);
    memcpy(to, file->source->bytes + file->position, taken);
    memset(to + taken, 0xff, (size_t)count - taken);
    file->position += taken;
    /* It fills its own buffer of 128 bytes only when it needs one more. Any other count is needed.
     */
    file->overrun = file->overrun || (count == 128 ? taken == 0 : taken < (size_t)count);
    return taken > 0 ? (int)taken : count;
}

static void skip_bytes(void *user, int count)
{
    reader *file = user;
    file->position = tf_min(file->position + (size_t)count, file->source->size);
}

static int is_at_end(void *user)
{
    const reader *file = user;
    return file->position == file->source->size;
}

texfft_status io_stb_decode(io_picture *picture, const io_source *source, const char *format)
{
    /* It may hold three copies of the pixels, with four channels each. */
    const double pixels = (double)picture->width * (double)picture->height;
    const double bytes = pixels * 4 * (double)io_sample_bytes(picture->sample);
    TF_TRY(io_check_picture(picture, source, 2 * bytes));
    if (bytes > INT_MAX || source->size > INT_MAX)
        return IO_REFUSE("the picture is too large: a %s file is read only up to 2 GiB", format);

    int width = 0, height = 0, channels = 0;
    const stbi_io_callbacks calls = {read_bytes, skip_bytes, is_at_end};
    reader file = {.source = source};
    if (picture->sample == IO_FLOAT32)
        picture->data = stbi_loadf_from_callbacks(&calls, &file, &width, &height, &channels, 0);
    else
        picture->data = stbi_load_from_callbacks(&calls, &file, &width, &height, &channels, 0);
    if (file.overrun)
        return IO_TRUNCATED(format);
    if (!picture->data)
        return IO_REFUSE("the %s file is corrupt or of an unsupported kind: %s", format,
                         stbi_failure_reason() ? stbi_failure_reason() : "no reason given");
    if ((size_t)width != picture->width || (size_t)height != picture->height)
        return IO_CORRUPT(format, "its header is malformed");
    io_set_channels(picture, (size_t)channels);
    picture->metadata.floating = picture->sample == IO_FLOAT32;
    picture->metadata.bits = picture->metadata.floating ? 32 : 8;
    return TEXFFT_OK;
}

static void keep_channels(io_picture *picture, size_t kept)
{
    unsigned char *data = picture->data;
    for (size_t pixel = 0; pixel < picture->width * picture->height * picture->pages; pixel++)
        for (size_t k = 0; k < kept; k++)
            data[pixel * kept + k] = data[pixel * picture->channels + k];
    io_set_channels(picture, kept);
}

void io_drop_unused_alpha(io_picture *picture)
{
    const unsigned char *data = picture->data;
    const size_t channels = picture->channels;
    bool opaque = picture->alpha;
    for (size_t at = channels - 1; opaque && at < io_picture_samples(picture); at += channels)
        opaque = data[at] == UINT8_MAX;
    if (opaque)
        keep_channels(picture, channels - 1);
}

void io_drop_unused_colour(io_picture *picture)
{
    const unsigned char *data = picture->data;
    bool grey = picture->channels == 3;
    for (size_t at = 0; grey && at < io_picture_samples(picture); at += 3)
        grey = data[at] == data[at + 1] && data[at] == data[at + 2];
    if (grey)
        keep_channels(picture, 1);
}

texfft_status io_stb_check_writable(const io_picture *picture, const char *format)
{
    if ((picture->width + 1) * picture->height > INT_MAX / 5)
        return IO_REFUSE("the picture is too large for %s; use TIFF", format);
    return TEXFFT_OK;
}

void io_stb_write_mark(const io_sink *sink)
{
    if (sink->marked)
        fputs(IO_SOFTWARE, sink->stream);
}

bool io_stb_is_marked(const io_source *source)
{
    const size_t tail = tf_min(source->size, 32);
    return memmem(source->bytes + source->size - tail, tail, IO_MARK, strlen(IO_MARK));
}

void io_stb_write(void *stream, void *bytes, int count)
{
    fwrite(bytes, 1, (size_t)count, stream);
}
