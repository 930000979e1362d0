/* JPEG, through libjpeg-turbo, which reports an error by a long jump. */
#include "io/bytes.h"
#include "io/format.h"
#include "io/orientation.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* From this quality on, halving the colour's resolution would be the larger loss. */
enum { FULL_CHROMA_QUALITY = 90, MAX_SCANS = 1000 };

typedef struct codec {
    struct jpeg_error_mgr errors; /* First, so that libjpeg's pointer to it is one to the codec. */
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    bool in_pixels;
} codec;

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, "\xff\xd8\xff");
}

static _Noreturn void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    const int code = jpeg->err->msg_code;
    const char *cause = strncmp(message, "Corrupt", 7) == 0 ? strchr(message, ':') : NULL;
    if (!jpeg->is_decompressor)
        tf_set_error("cannot be written as JPEG: %s", message);
    else if (code == JWRN_JPEG_EOF)
        (void)IO_TRUNCATED("JPEG");
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        tf_set_error("the JPEG file is lossless or deeper than 8 bits, which is not supported");
    else
        (void)IO_CORRUPT("JPEG", cause ? cause + 2 : message);
    longjmp(((codec *)jpeg->err)->escape, 1);
}

/* libjpeg only warns of damage, and paints the rest grey. A few warnings leave the pixels whole. */
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                          code == JWRN_BOGUS_ICC || code == JWRN_NOT_SEQUENTIAL ||
                          (code == JWRN_EXTRANEOUS_DATA && !((codec *)jpeg->err)->in_pixels);
    if (level < 0 && !harmless)
        on_error(jpeg);
}

/* Each scan of a progressive file, however short, costs a pass over the whole picture. */
static void on_progress(j_common_ptr jpeg)
{
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS) {
        (void)IO_CORRUPT("JPEG", "it has over a thousand scans");
        longjmp(((codec *)jpeg->err)->escape, 1);
    }
}

static struct jpeg_error_mgr *catch_errors(codec *state)
{
    jpeg_std_error(&state->errors);
    state->errors.error_exit = on_error;
    state->errors.emit_message = on_message;
    state->progress.progress_monitor = on_progress;
    return &state->errors;
}

/* Adobe's programs store CMYK as the absence of ink, and everyone has followed them. */
static void invert(unsigned char *to, const unsigned char *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = (unsigned char)~from[i];
}

static texfft_status read_metadata(j_decompress_ptr jpeg, io_picture *picture)
{
    if (jpeg->saw_JFIF_marker)
        io_set_resolution(&picture->metadata, jpeg->X_density, jpeg->Y_density,
                          jpeg->density_unit + 1u);
    unsigned size = 0;
    JOCTET *profile = NULL;
    jpeg_read_icc_profile(jpeg, &profile, &size);
    const texfft_status status = io_blob_set(&picture->metadata.blocks[IO_ICC], profile, size);
    free(profile);
    TF_TRY(status);
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == JPEG_APP0 + 1 && marker->data_length > 6 &&
            memcmp(marker->data, "Exif", 5) == 0)
            return io_apply_exif(picture, marker->data + 6, marker->data_length - 6);
    return TEXFFT_OK;
}

static texfft_status decode(j_decompress_ptr jpeg, codec *state, io_picture *picture,
                            const io_source *source)
{
    if (setjmp(state->escape))
        return TEXFFT_ERROR_INVALID;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &state->progress;
    jpeg_mem_src(jpeg, source->bytes, source->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    state->in_pixels = true;

    picture->width = jpeg->image_width;
    picture->height = jpeg->image_height;
    picture->channels = (size_t)jpeg->num_components;
    picture->pages = 1;
    picture->metadata.bits = 8;
    picture->metadata.lossy = true;
    picture->colour = jpeg->out_color_space == JCS_RGB    ? IO_RGB
                      : jpeg->out_color_space == JCS_CMYK ? IO_CMYK
                                                          : IO_GREY;
    const double coefficients = jpeg_has_multiple_scans(jpeg) ? sizeof(JCOEF) : 0;
    TF_TRY(io_begin_picture(picture, source, coefficients * (double)io_picture_bytes(picture)));

    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = io_row(picture, jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (picture->colour == IO_CMYK)
            invert(row, row, io_row_bytes(picture));
    }
    TF_TRY(read_metadata(jpeg, picture)); /* Finishing frees the markers. */
    jpeg_finish_decompress(jpeg);
    return TEXFFT_OK;
}

static texfft_status read_jpeg(io_picture *picture, const io_source *source)
{
    codec state = {0};
    struct jpeg_decompress_struct jpeg = {.err = catch_errors(&state)};
    const texfft_status status = decode(&jpeg, &state, picture, source);
    jpeg_destroy_decompress(&jpeg);
    return status;
}

static void set_resolution(j_compress_ptr jpeg, const io_metadata *metadata)
{
    if (metadata->dpi[0] <= 0)
        return;
    const double scale = metadata->unitless ? 1000 / fmax(metadata->dpi[0], metadata->dpi[1]) : 1;
    jpeg->write_JFIF_header = TRUE;
    jpeg->density_unit = !metadata->unitless;
    jpeg->X_density = (UINT16)fmax(1, fmin(rint(metadata->dpi[0] * scale), UINT16_MAX));
    jpeg->Y_density = (UINT16)fmax(1, fmin(rint(metadata->dpi[1] * scale), UINT16_MAX));
}

static texfft_status encode(j_compress_ptr jpeg, codec *state, const io_picture *picture,
                            const io_sink *sink)
{
    static const J_COLOR_SPACE spaces[] = {
        [IO_GREY] = JCS_GRAYSCALE, [IO_RGB] = JCS_RGB, [IO_CMYK] = JCS_CMYK};
    if (setjmp(state->escape))
        return TEXFFT_ERROR_INVALID;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, sink->stream);
    jpeg->image_width = (JDIMENSION)picture->width;
    jpeg->image_height = (JDIMENSION)picture->height;
    jpeg->input_components = (int)picture->channels;
    jpeg->in_color_space = spaces[picture->colour];
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, sink->options.quality, TRUE);
    if (sink->options.quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    set_resolution(jpeg, &picture->metadata);

    jpeg_start_compress(jpeg, TRUE);
    if (picture->metadata.blocks[IO_ICC].size)
        jpeg_write_icc_profile(jpeg, picture->metadata.blocks[IO_ICC].bytes,
                               (unsigned)picture->metadata.blocks[IO_ICC].size);
    jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)IO_SOFTWARE, strlen(IO_SOFTWARE));
    JSAMPROW inverted =
        jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, io_row_bytes(picture));
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = io_row(picture, jpeg->next_scanline);
        if (picture->colour == IO_CMYK)
            invert(inverted, row, io_row_bytes(picture));
        jpeg_write_scanlines(jpeg, picture->colour == IO_CMYK ? &inverted : &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return TEXFFT_OK;
}

static texfft_status write_jpeg(const io_picture *picture, const io_sink *sink)
{
    if (!picture->metadata.unitless &&
        fmax(picture->metadata.dpi[0], picture->metadata.dpi[1]) > UINT16_MAX)
        io_warn(sink->options.warnings,
                "JPEG holds at most 65535 pixels an inch, so the resolution fell");
    codec state = {0};
    struct jpeg_compress_struct jpeg = {.err = catch_errors(&state)};
    const texfft_status status = encode(&jpeg, &state, picture, sink);
    jpeg_destroy_compress(&jpeg);
    return status;
}

/* The place of texfft's comment among the segments that lead the file, or else of their end. */
static size_t find_mark(const io_source *source, bool *found)
{
    size_t at = 2;
    for (*found = false; at + 4 <= source->size && source->bytes[at] == 0xff;) {
        const int marker = source->bytes[at + 1];
        const size_t next = at + 2 + (size_t)io_integer(source->bytes + at + 2, 2, true);
        *found = marker == JPEG_COM && io_bytes_at(source, at + 4, IO_MARK, strlen(IO_MARK));
        if (*found || next > source->size || (marker != JPEG_COM && marker >> 4 != JPEG_APP0 >> 4))
            break;
        at = next;
    }
    return at;
}

static bool is_marked(const io_source *source)
{
    bool found = false;
    find_mark(source, &found);
    return found;
}

texfft_status io_jpeg_copy(const io_source *source, FILE *stream)
{
    bool found = false;
    const size_t at = find_mark(source, &found);
    fwrite(source->bytes, 1, at, stream);
    if (!found)
        fprintf(stream, "\xff%c%c%c" IO_SOFTWARE, JPEG_COM, 0, (int)strlen(IO_SOFTWARE) + 2);
    fwrite(source->bytes + at, 1, source->size - at, stream);
    return TEXFFT_OK;
}

const io_format io_jpeg = {
    .name = "JPEG",
    .extensions = {"jpg", "jpeg", "jfif"},
    .capabilities = IO_HAS_8 | IO_HAS_GREY | IO_HAS_RGB | IO_HAS_CMYK | IO_HAS_RESOLUTION |
                    IO_HAS_ICC | IO_IS_LOSSY,
    .longest_side = JPEG_MAX_DIMENSION,
    .recognise = recognise,
    .read = read_jpeg,
    .write = write_jpeg,
    .is_marked = is_marked,
};
