/* GIF, through giflib. The file is decoded twice: once to count its frames, and once to draw them.
 */
#include "io/bytes.h"
#include "io/photo/animation.h"
#include "io/photo/stb.h"
#include "math/integer.h"

#include <gif_lib.h>
#include <stdlib.h>

typedef struct reader {
    const io_source *source;
    size_t position;
    bool overrun;
    GifFileType *gif;
    io_picture *picture;
    io_animation animation; /* Its picture is null while the frames are counted. */
    GraphicsControlBlock control;
    uint32_t plays;
} reader;

static const GraphicsControlBlock no_control = {.TransparentColor = NO_TRANSPARENT_COLOR};

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "GIF87a") || IO_STARTS_WITH(source, "GIF89a");
}

static int read_bytes(GifFileType *gif, GifByteType *to, int count)
{
    reader *state = gif->UserData;
    const size_t taken = tf_min((size_t)count, state->source->size - state->position);
    memcpy(to, state->source->bytes + state->position, taken);
    state->position += taken;
    state->overrun = state->overrun || taken < (size_t)count;
    return (int)taken;
}

static texfft_status failure(const reader *state, int error)
{
    if (state->overrun)
        return IO_TRUNCATED("GIF");
    const bool short_of_pixels = error == D_GIF_ERR_EOF_TOO_SOON || error == D_GIF_ERR_IMAGE_DEFECT;
    const char *cause = short_of_pixels ? "some of its pixels are missing" : GifErrorString(error);
    return IO_CORRUPT("GIF", cause ? cause : "it cannot be decoded");
}

#define TRY_GIF(state, call)                                                                       \
    TF_TRY((call) == GIF_OK ? TEXFFT_OK : failure(state, (state)->gif->Error))

/* Each part starts with its length. */
static texfft_status read_extension(reader *state)
{
    int kind = 0;
    GifByteType *part = NULL;
    TRY_GIF(state, DGifGetExtension(state->gif, &kind, &part));
    if (kind == GRAPHICS_EXT_FUNC_CODE && part)
        DGifExtensionToGCB(part[0], part + 1, &state->control);
    const bool loop = kind == APPLICATION_EXT_FUNC_CODE && part && part[0] == 11 &&
                      memcmp(part + 1, "NETSCAPE2.0", 11) == 0;
    while (part) {
        if (loop && part[0] == 3) /* It counts the repeats. */
            state->plays = io_little(part + 2, 2) ? (uint32_t)io_little(part + 2, 2) + 1 : 0;
        if (kind == COMMENT_EXT_FUNC_CODE && state->animation.picture)
            TF_TRY(io_blob_append(&state->picture->metadata.blocks[IO_COMMENT], part + 1, part[0]));
        TRY_GIF(state, DGifGetExtensionNext(state->gif, &part));
    }
    return TEXFFT_OK;
}

/* `row` has room for the colours, and the indices are decoded into its last quarter. */
static texfft_status draw_row(reader *state, size_t y, unsigned char *row)
{
    const GifImageDesc *image = &state->gif->Image;
    const ColorMapObject *palette = image->ColorMap ? image->ColorMap : state->gif->SColorMap;
    const size_t width = (size_t)image->Width;
    TRY_GIF(state, DGifGetLine(state->gif, row + 3 * width, image->Width));
    for (size_t x = 0; x < width; x++) {
        const int index = row[3 * width + x];
        const bool clear = index == state->control.TransparentColor;
        if (!clear && (!palette || index >= palette->ColorCount))
            return IO_CORRUPT("GIF", "a pixel lies outside its palette");
        const GifColorType colour = clear ? (GifColorType){0} : palette->Colors[index];
        memcpy(row + 4 * x, (GifByteType[]){colour.Red, colour.Green, colour.Blue, clear ? 0 : 255},
               4);
    }
    io_draw_row(&state->animation, y, row);
    return TEXFFT_OK;
}

static texfft_status draw_frame(reader *state, io_frame frame)
{
    static const size_t starts[] = {0, 4, 2, 1}, steps[] = {8, 8, 4, 2};
    const io_delay delay = {(uint32_t)state->control.DelayTime, 100};
    TF_TRY(io_blob_append(&state->picture->metadata.blocks[IO_TIMING], &delay, sizeof delay));
    TF_TRY(io_begin_frame(&state->animation, frame));
    unsigned char *row = malloc(4 * frame.width);
    texfft_status status = row ? TEXFFT_OK : TF_OUT_OF_MEMORY();
    const bool interlaced = state->gif->Image.Interlace;
    for (size_t pass = 0; pass < (interlaced ? TF_COUNT(starts) : 1); pass++)
        for (size_t y = starts[pass]; y < frame.height && status == TEXFFT_OK;
             y += interlaced ? steps[pass] : 1)
            status = draw_row(state, y, row);
    free(row);
    return status;
}

static texfft_status read_frame(reader *state)
{
    TRY_GIF(state, DGifGetImageDesc(state->gif));
    const GifImageDesc *image = &state->gif->Image;
    const int disposal = state->control.DisposalMode;
    const io_frame frame = {(size_t)image->Left,
                            (size_t)image->Top,
                            (size_t)image->Width,
                            (size_t)image->Height,
                            .blend = true,
                            .disposal = disposal == DISPOSE_BACKGROUND ? IO_CLEAR
                                        : disposal == DISPOSE_PREVIOUS ? IO_RESTORE
                                                                       : IO_LEAVE};
    if (frame.width == 0 || frame.height == 0)
        return IO_CORRUPT("GIF", "a frame is empty");
    if (state->animation.picture)
        return draw_frame(state, frame);
    /* As in a browser, the screen grows to hold a frame that overhangs it. */
    io_picture *picture = state->picture;
    picture->width = tf_max(picture->width, frame.left + frame.width);
    picture->height = tf_max(picture->height, frame.top + frame.height);
    picture->pages++;
    TF_TRY(io_check_picture(picture, state->source, 0));
    GifByteType *codes = NULL;
    TRY_GIF(state, DGifGetCode(state->gif, &(int){0}, &codes));
    size_t bytes = 0;
    while (codes) {
        bytes += codes[0];
        TRY_GIF(state, DGifGetCodeNext(state->gif, &codes));
    }
    /* No code stands for more than 4096 pixels, and such a code is longer than a byte. */
    if (frame.width * frame.height > 4096 * bytes)
        return failure(state, D_GIF_ERR_EOF_TOO_SOON);
    return TEXFFT_OK;
}

static texfft_status read_records(reader *state)
{
    io_picture *picture = state->picture;
    picture->width = tf_max(picture->width, (size_t)state->gif->SWidth);
    picture->height = tf_max(picture->height, (size_t)state->gif->SHeight);
    for (GifRecordType record = UNDEFINED_RECORD_TYPE; record != TERMINATE_RECORD_TYPE;) {
        TRY_GIF(state, DGifGetRecordType(state->gif, &record));
        if (record == EXTENSION_RECORD_TYPE)
            TF_TRY(read_extension(state));
        if (record == IMAGE_DESC_RECORD_TYPE) {
            TF_TRY(read_frame(state));
            state->control = no_control;
        }
    }
    return picture->pages > 0 ? TEXFFT_OK : IO_CORRUPT("GIF", "it has no frame");
}

static texfft_status read_once(reader *state)
{
    int error = 0;
    state->position = 0;
    state->control = no_control;
    state->gif = DGifOpen(state, read_bytes, &error);
    if (!state->gif)
        return failure(state, error);
    const texfft_status status = read_records(state);
    DGifCloseFile(state->gif, &error);
    io_blob_free(&state->animation.hidden);
    return status;
}

static texfft_status read_gif(io_picture *picture, const io_source *source)
{
    reader state = {source, .picture = picture, .plays = 1};
    io_set_channels(picture, 4);
    picture->metadata.bits = 8;
    TF_TRY(read_once(&state));
    TF_TRY(io_begin_picture(picture, source, 0));
    io_blob *timing = &picture->metadata.blocks[IO_TIMING];
    TF_TRY(io_blob_set(timing, &(io_delay){.ticks = state.plays}, sizeof(io_delay)));
    state.animation.picture = picture;
    TF_TRY(read_once(&state));
    io_drop_unused_alpha(picture);
    if (picture->pages == 1)
        io_blob_free(timing);
    else
        io_name_frames(picture);
    return TEXFFT_OK;
}

const io_format io_gif = {.name = "GIF", .recognise = recognise, .read = read_gif};
