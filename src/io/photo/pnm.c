/* Netpbm's PBM, PGM and PPM, plain or raw and with any maxval, and their floating-point kin, PFM.
 */
#include "io/bytes.h"
#include "io/format.h"
#include "io/output.h"
#include "io/reorder.h"
#include "io/scan.h"

/* PFM has no comments, so texfft's mark is this way of writing a scale of 1. */
#define PFM_SCALE "1.0000000000000\n"

typedef struct header {
    bool plain, bitmap, floating, big_endian;
    size_t white;
} header;

static bool recognise(const io_source *source)
{
    const unsigned char *bytes = source->bytes;
    return source->size >= 3 && bytes[0] == 'P' && bytes[1] && strchr("123456fF", bytes[1]) &&
           (io_is_space(bytes[2]) || bytes[2] == '#');
}

static void skip_comment(io_scanner *text)
{
    if (io_peek(text) == '#')
        while (io_scan_left(text) && *text->at != '\n' && *text->at != '\r')
            text->at++;
}

static void skip_gaps(io_scanner *text)
{
    for (io_scan_spaces(text); io_peek(text) == '#'; io_scan_spaces(text))
        skip_comment(text);
}

static texfft_status unexpected(const io_scanner *text)
{
    return io_scan_left(text) ? IO_CORRUPT("Netpbm", "a number is malformed")
                              : IO_TRUNCATED("Netpbm");
}

static texfft_status scan_number(io_scanner *text, size_t *number)
{
    skip_gaps(text);
    return io_scan_number(text, number) ? TEXFFT_OK : unexpected(text);
}

/* The sign of PFM's scale gives the byte order. Its size is a unit, and changes no sample. */
static texfft_status scan_scale(io_scanner *text, header *head)
{
    skip_gaps(text);
    head->big_endian = io_peek(text) != '-';
    bool digits = false;
    for (; io_peek(text) > 0 && strchr("+-.eE0123456789", *text->at); text->at++)
        digits = digits || io_is_digit(*text->at);
    return digits ? TEXFFT_OK : unexpected(text);
}

static texfft_status read_header(io_scanner *text, header *head, io_picture *picture)
{
    const int kind = text->at[1];
    text->at += 2;
    *head = (header){.plain = kind <= '3',
                     .bitmap = kind == '1' || kind == '4',
                     .floating = kind == 'f' || kind == 'F',
                     .white = 1};
    io_set_channels(picture, kind == '3' || kind == '6' || kind == 'F' ? 3 : 1);
    picture->pages = 1;
    TF_TRY(scan_number(text, &picture->width));
    TF_TRY(scan_number(text, &picture->height));
    if (head->floating)
        TF_TRY(scan_scale(text, head));
    else if (!head->bitmap)
        TF_TRY(scan_number(text, &head->white));
    if (head->white < 1 || head->white > UINT16_MAX)
        return IO_CORRUPT("Netpbm", "its maxval is not from 1 to 65535");
    /* Exactly one space follows, for the first sample may have a space's code. */
    skip_comment(text);
    return io_is_space(io_peek(text)) && io_scan_skip(text, 1) ? TEXFFT_OK : unexpected(text);
}

static size_t least_row_bytes(const header *head, const io_picture *picture)
{
    if (head->bitmap && !head->plain)
        return tf_ceil_div(picture->width, 8);
    const size_t bytes = head->floating ? 4 : head->white > UINT8_MAX && !head->plain ? 2 : 1;
    return tf_multiply(picture->width, picture->channels * bytes);
}

static texfft_status scan_plain_code(io_scanner *text, const header *head, size_t *code)
{
    if (!head->bitmap)
        return scan_number(text, code);
    skip_gaps(text); /* A bitmap's digits need no spaces between them. */
    if (!io_is_digit(io_peek(text)))
        return unexpected(text);
    *code = (size_t)(*text->at++ - '0');
    return TEXFFT_OK;
}

static texfft_status read_row(io_scanner *text, const header *head, const io_picture *picture,
                              size_t y)
{
    const size_t count = picture->width * picture->channels;
    const unsigned char *raw = text->at;
    if (!head->plain)
        text->at += least_row_bytes(head, picture);
    unsigned char *row = io_row(picture, y);
    if (head->white == UINT8_MAX && !head->plain) {
        memcpy(row, raw, count);
        return TEXFFT_OK;
    }
    for (size_t i = 0; i < count; i++) {
        size_t code = 0;
        if (head->plain)
            TF_TRY(scan_plain_code(text, head, &code));
        else if (head->white > UINT8_MAX)
            code = io_integer(raw + 2 * i, 2, true);
        else
            code = head->bitmap ? io_code(raw, 1, i) : raw[i];
        if (code > head->white)
            return IO_CORRUPT("Netpbm", "a sample exceeds its maxval");
        io_store(row, picture->sample, i,
                 (double)(head->bitmap ? !code : code) / (double)head->white);
    }
    return TEXFFT_OK;
}

/* PFM starts at the bottom. */
static texfft_status read_floats(io_scanner *text, const header *head, const io_picture *page,
                                 const io_source *source)
{
    const size_t bytes = io_row_bytes(page);
    for (size_t y = page->height; y-- > 0; text->at += bytes) {
        if (!io_input_copy(&source->input, io_row(page, y), (size_t)(text->at - source->bytes),
                           bytes))
            return IO_TRUNCATED("Netpbm");
        if (head->big_endian != IO_HOST_BIG_ENDIAN)
            io_reverse_bytes(io_row(page, y), sizeof(float), bytes / sizeof(float));
    }
    return TEXFFT_OK;
}

/* The header's comments, a line each, without the mark. */
static texfft_status read_comments(io_scanner text, io_blob *comments)
{
    while ((text.at = memchr(text.at, '#', io_scan_left(&text)))) {
        io_scanner line = {text.at + 1, NULL};
        skip_comment(&text);
        line.end = text.at;
        if (io_scan_word(&line, IO_MARK))
            continue;
        TF_TRY(io_blob_append(comments, "\n", comments->size > 0));
        TF_TRY(io_blob_append(comments, line.at, io_scan_left(&line)));
    }
    return TEXFFT_OK;
}

/* Raw pictures may follow one another in a file, each with its header. */
static texfft_status count_pages(io_scanner text, const header *head, io_picture *picture)
{
    const size_t page_bytes = tf_multiply(least_row_bytes(head, picture), picture->height);
    for (;; picture->pages++) {
        if (!io_scan_skip(&text, page_bytes))
            return IO_TRUNCATED("Netpbm");
        io_scan_spaces(&text);
        if (head->plain || !recognise(&(io_source){.bytes = text.at, .size = io_scan_left(&text)}))
            return TEXFFT_OK;
        header next;
        io_picture page = {0};
        TF_TRY(read_header(&text, &next, &page));
        if (page.width != picture->width || page.height != picture->height ||
            page.channels != picture->channels || next.white != head->white || next.plain ||
            next.bitmap != head->bitmap || next.floating != head->floating)
            return IO_REFUSE("its pictures differ in size or kind, so they form no stack; split "
                             "them into files");
    }
}

static texfft_status read_pnm(io_picture *picture, const io_source *source)
{
    io_scanner text = {source->bytes, source->bytes + source->size};
    header head;
    TF_TRY(read_header(&text, &head, picture));
    picture->sample =
        head.floating ? IO_FLOAT32 : io_sample_for_white(head.white, source->options.precision);
    picture->metadata = (io_metadata){.bits = head.floating ? 32 : tf_log2_ceil(head.white + 1),
                                      .floating = head.floating,
                                      .white = head.floating ? 0 : (unsigned)head.white};
    TF_TRY(io_check_picture(picture, source, 0));
    TF_TRY(count_pages(text, &head, picture));
    TF_TRY(io_begin_picture(picture, source, 0));
    TF_TRY(
        read_comments((io_scanner){source->bytes, text.at}, &picture->metadata.blocks[IO_COMMENT]));
    for (size_t index = 0; index < picture->pages; index++) {
        io_picture page = *picture;
        page.data = io_picture_page(picture, index);
        if (index > 0)
            TF_TRY(read_header(&text, &head, &page));
        if (head.floating)
            TF_TRY(read_floats(&text, &head, &page, source));
        for (size_t y = 0; !head.floating && y < page.height; y++) {
            io_release_now_and_then(&source->input, y, page.width * page.channels);
            TF_TRY(read_row(&text, &head, &page, y));
        }
        io_scan_spaces(&text);
    }
    if (recognise(&(io_source){.bytes = text.at, .size = io_scan_left(&text)}))
        return IO_REFUSE("it holds several plain pictures, and Netpbm allows one; split them");
    return TEXFFT_OK;
}

static void write_page(const io_picture *picture, bool marked, FILE *stream)
{
    const bool wide = picture->sample == IO_UINT16;
    const unsigned own = picture->metadata.white;
    const unsigned white = !wide ? UINT8_MAX : own > UINT8_MAX ? own : UINT16_MAX;
    fprintf(stream, "P%d\n%s", picture->channels == 3 ? 6 : 5, marked ? "# " IO_SOFTWARE "\n" : "");
    for (const char *line = (const char *)picture->metadata.blocks[IO_COMMENT].bytes;
         line && *line;) {
        const size_t length = strcspn(line, "\r\n");
        fprintf(stream, "# %.*s\n", (int)length, line);
        line += length + strspn(line + length, "\r\n");
    }
    fprintf(stream, "%zu %zu\n%u\n", picture->width, picture->height, white);
    const size_t count = picture->width * picture->height * picture->channels;
    if (!wide)
        io_write_bulk(stream, picture->data, count);
    for (size_t i = 0; wide && i < count; i++) {
        const long code = lrint(io_load(picture->data, IO_UINT16, i) * white);
        putc_unlocked((int)(code >> 8), stream);
        putc_unlocked((int)(code & 0xff), stream);
    }
}

static texfft_status write_pnm(const io_picture *picture, const io_sink *sink)
{
    io_picture page = *picture;
    for (size_t index = 0; index < picture->pages; index++) {
        page.data = io_picture_page(picture, index);
        write_page(&page, sink->marked, sink->stream);
    }
    return TEXFFT_OK;
}

static texfft_status write_pfm(const io_picture *picture, const io_sink *sink)
{
    fprintf(sink->stream, "P%c\n%zu %zu\n%s%s", picture->channels == 3 ? 'F' : 'f', picture->width,
            picture->height, IO_HOST_BIG_ENDIAN ? "" : "-", sink->marked ? PFM_SCALE : "1.0\n");
    for (size_t y = picture->height; y-- > 0;)
        fwrite(io_row(picture, y), 1, io_row_bytes(picture), sink->stream);
    return TEXFFT_OK;
}

static bool is_marked(const io_source *source)
{
    io_scanner text = {source->bytes + 2, source->bytes + source->size};
    size_t side = 0;
    if (io_is_digit(source->bytes[1]))
        return io_scan_word(&text, "# " IO_MARK);
    for (int axis = 0; axis < 2; axis++)
        io_scan_number(&text, &side);
    io_scan_word(&text, "-");
    return io_scan_word(&text, PFM_SCALE);
}

enum { INTEGER_FAMILY = IO_HAS_8 | IO_HAS_16 | IO_HAS_PAGES | IO_HAS_COMMENT };

/* One reader serves the whole family. */
const io_format io_pnm = {
    .name = "PNM",
    .extensions = {"pnm"},
    .capabilities = INTEGER_FAMILY | IO_HAS_GREY | IO_HAS_RGB,
    .longest_side = SIZE_MAX,
    .recognise = recognise,
    .read = read_pnm,
    .write = write_pnm,
    .is_marked = is_marked,
};
const io_format io_pgm = {
    "PGM", {"pgm"}, INTEGER_FAMILY | IO_HAS_GREY, SIZE_MAX, .write = write_pnm};
const io_format io_ppm = {
    "PPM", {"ppm"}, INTEGER_FAMILY | IO_HAS_RGB, SIZE_MAX, .write = write_pnm};
const io_format io_pfm = {
    "PFM", {"pfm"}, IO_HAS_FLOAT | IO_HAS_GREY | IO_HAS_RGB, SIZE_MAX, .write = write_pfm};
