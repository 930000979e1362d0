/* JPEG, through libjpeg-turbo, which reports an error by a long jump. */
#include "io/bytes.h"
#include "io/exif.h"
#include "io/format.h"
#include "io/orientation.h"
#include "io/tags.h"
#include "math/integer.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* From this quality on, halving the colour's resolution would be the larger loss. */
enum { FULL_CHROMA_QUALITY = 90, MAX_SCANS = 1000 };
enum { ADOBE_SEGMENT = 14, SEGMENT_BYTES = 65533 };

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

/* The segments that hold a block, each known by its marker and by the words that lead it. */
static const struct segment {
    io_block block;
    int marker;
    const char *lead;
    size_t lead_bytes;
} segments[] = {
    {IO_EXIF, JPEG_APP0 + 1, "Exif\0", 6},
    {IO_XMP, JPEG_APP0 + 1, "http://ns.adobe.com/xap/1.0/", 29},
    {IO_IPTC, JPEG_APP0 + 13, "Photoshop 3.0", 14},
};

static bool is_segment(jpeg_saved_marker_ptr saved, int marker, const char *lead)
{
    return saved->marker == marker && saved->data_length >= strlen(lead) &&
           memcmp(saved->data, lead, strlen(lead)) == 0;
}

static texfft_status read_segment(jpeg_saved_marker_ptr saved, io_metadata *metadata)
{
    for (const struct segment *kind = segments; kind < segments + TF_COUNT(segments); kind++) {
        io_blob *block = &metadata->blocks[kind->block];
        if (is_segment(saved, kind->marker, kind->lead) && saved->data_length >= kind->lead_bytes &&
            (block->size == 0 || kind->block == IO_IPTC))
            return io_blob_append(block, saved->data + kind->lead_bytes,
                                  saved->data_length - kind->lead_bytes);
    }
    /* The second is an index of further pictures, which follow this one in the file. */
    if (is_segment(saved, JPEG_APP0 + 2, "ICC_PROFILE") ||
        is_segment(saved, JPEG_APP0 + 2, "MPF") || is_segment(saved, JPEG_COM, IO_MARK))
        return TEXFFT_OK;
    if (saved->marker == JPEG_COM && metadata->blocks[IO_COMMENT].size == 0)
        return io_blob_set(&metadata->blocks[IO_COMMENT], saved->data, saved->data_length);
    const unsigned char head[] = {saved->marker, (unsigned char)(saved->data_length >> 8),
                                  (unsigned char)saved->data_length};
    TF_TRY(io_blob_append(&metadata->blocks[IO_JPEG_SEGMENTS], head, sizeof head));
    return io_blob_append(&metadata->blocks[IO_JPEG_SEGMENTS], saved->data, saved->data_length);
}

static texfft_status read_metadata(j_decompress_ptr jpeg, io_metadata *metadata)
{
    if (jpeg->saw_JFIF_marker)
        io_set_resolution(metadata, jpeg->X_density, jpeg->Y_density, jpeg->density_unit + 1u);
    unsigned size = 0;
    JOCTET *profile = NULL;
    jpeg_read_icc_profile(jpeg, &profile, &size);
    texfft_status status = io_blob_set(&metadata->blocks[IO_ICC], profile, size);
    free(profile);
    for (jpeg_saved_marker_ptr saved = jpeg->marker_list; saved && status == TEXFFT_OK;
         saved = saved->next)
        status = read_segment(saved, metadata);
    return status;
}

/* Phones put a second picture or a film after the end. Some cameras only pad. */
static bool has_more(const struct jpeg_source_mgr *rest)
{
    enum { SHORTEST_PICTURE = 128 };
    return rest->bytes_in_buffer >= SHORTEST_PICTURE &&
           memcmp(rest->next_input_byte, rest->next_input_byte + 1, rest->bytes_in_buffer - 1) != 0;
}

static texfft_status decode(j_decompress_ptr jpeg, codec *state, io_picture *picture,
                            const io_source *source)
{
    if (setjmp(state->escape))
        return TEXFFT_ERROR_INVALID;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &state->progress;
    jpeg_mem_src(jpeg, source->bytes, source->size);
    for (int number = 1; number < 16; number++)
        if (number != ADOBE_SEGMENT)
            jpeg_save_markers(jpeg, JPEG_APP0 + number, 0xffff);
    jpeg_save_markers(jpeg, JPEG_COM, 0xffff);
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
    TF_TRY(read_metadata(jpeg, &picture->metadata)); /* Finishing frees the markers. */
    jpeg_finish_decompress(jpeg);
    if (has_more(jpeg->src))
        picture->metadata.left_behind = "further pictures or data, after its JPEG picture";
    return io_finish_photograph(picture, 0);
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
    jpeg->density_unit = !metadata->unitless;
    jpeg->X_density = (UINT16)fmax(1, fmin(rint(metadata->dpi[0] * scale), UINT16_MAX));
    jpeg->Y_density = (UINT16)fmax(1, fmin(rint(metadata->dpi[1] * scale), UINT16_MAX));
}

static void write_segment(j_compress_ptr jpeg, const struct segment *kind, io_blob content)
{
    jpeg_write_m_header(jpeg, kind->marker, (unsigned)(kind->lead_bytes + content.size));
    for (size_t i = 0; i < kind->lead_bytes; i++)
        jpeg_write_m_byte(jpeg, kind->lead[i]);
    for (size_t i = 0; i < content.size; i++)
        jpeg_write_m_byte(jpeg, content.bytes[i]);
}

/* Readers keep the last comment that they meet, so the source's follows the mark. */
static texfft_status write_segments(j_compress_ptr jpeg, const io_blob *blocks, const io_sink *sink)
{
    for (const struct segment *kind = segments; kind < segments + TF_COUNT(segments); kind++) {
        const io_blob *block = &blocks[kind->block];
        const size_t room = SEGMENT_BYTES - kind->lead_bytes;
        const bool fits = block->size <= room || kind->block == IO_IPTC;
        if (!fits)
            TF_TRY(io_lose(sink, "its %s is too long for JPEG",
                           kind->block == IO_XMP ? "XMP" : "Exif"));
        for (size_t at = 0; fits && at < block->size; at += room)
            write_segment(jpeg, kind, (io_blob){block->bytes + at, tf_min(room, block->size - at)});
    }
    if (blocks[IO_ICC].size)
        jpeg_write_icc_profile(jpeg, blocks[IO_ICC].bytes, (unsigned)blocks[IO_ICC].size);
    if (sink->marked)
        jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)IO_SOFTWARE, strlen(IO_SOFTWARE));
    const io_blob *others = &blocks[IO_JPEG_SEGMENTS], *comment = &blocks[IO_COMMENT];
    for (size_t at = 0; at < comment->size; at += SEGMENT_BYTES)
        jpeg_write_marker(jpeg, JPEG_COM, comment->bytes + at,
                          (unsigned)tf_min(SEGMENT_BYTES, comment->size - at));
    for (size_t at = 0, size = 0; at < others->size; at += 3 + size) {
        size = io_integer(others->bytes + at + 1, 2, true);
        jpeg_write_marker(jpeg, others->bytes[at], others->bytes + at + 3, (unsigned)size);
    }
    return TEXFFT_OK;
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
    TF_TRY(write_segments(jpeg, picture->metadata.blocks, sink));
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

/* JFIF's marker declares the picture grey or YCbCr, so CMYK has its resolution in Exif instead. */
static texfft_status put_resolution_in_exif(io_blob *exif, const io_metadata *metadata)
{
    io_tags tags = io_tags_of(&metadata->blocks[IO_EXIF]);
    texfft_status status = TEXFFT_OK;
    if (metadata->dpi[0] > 0 && !io_tags_find(&tags, TIFFTAG_XRESOLUTION)) {
        io_tags_add_resolution(&tags, metadata);
        status = io_tags_serialise(exif, &tags, (io_tags_place){0});
    }
    io_tags_free(&tags);
    return status;
}

static texfft_status write_jpeg(const io_picture *picture, const io_sink *sink)
{
    if (!picture->metadata.unitless &&
        fmax(picture->metadata.dpi[0], picture->metadata.dpi[1]) > UINT16_MAX)
        io_warn(sink->options.warnings,
                "JPEG holds at most 65535 pixels an inch, so the resolution fell");
    io_picture described = *picture;
    io_blob exif = {0};
    texfft_status status =
        picture->colour == IO_CMYK ? put_resolution_in_exif(&exif, &picture->metadata) : TEXFFT_OK;
    if (exif.size)
        described.metadata.blocks[IO_EXIF] = exif;
    codec state = {0};
    struct jpeg_compress_struct jpeg = {.err = catch_errors(&state)};
    if (status == TEXFFT_OK)
        status = encode(&jpeg, &state, &described, sink);
    jpeg_destroy_compress(&jpeg);
    io_blob_free(&exif);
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

texfft_status io_jpeg_copy(const io_source *source, bool marked, FILE *stream)
{
    bool found = false;
    const size_t at = find_mark(source, &found);
    fwrite(source->bytes, 1, at, stream);
    if (marked && !found)
        fprintf(stream, "\xff%c%c%c" IO_SOFTWARE, JPEG_COM, 0, (int)strlen(IO_SOFTWARE) + 2);
    fwrite(source->bytes + at, 1, source->size - at, stream);
    return TEXFFT_OK;
}

const io_format io_jpeg = {
    .name = "JPEG",
    .extensions = {"jpg", "jpeg", "jfif"},
    .capabilities = IO_HAS_8 | IO_HAS_GREY | IO_HAS_RGB | IO_HAS_CMYK | IO_HAS_RESOLUTION |
                    IO_HAS_ICC | IO_HAS_EXIF | IO_HAS_IPTC | IO_HAS_COMMENT | IO_HAS_SEGMENTS |
                    IO_IS_LOSSY,
    .longest_side = JPEG_MAX_DIMENSION,
    .recognise = recognise,
    .read = read_jpeg,
    .write = write_jpeg,
    .is_marked = is_marked,
};
