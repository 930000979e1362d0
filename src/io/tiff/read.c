/* Makes sense of a TIFF file's directories: which are pages, and what picture they form. */
#include "io/exif.h"
#include "io/tiff/geo.h"
#include "io/tiff/stack.h"
#include "io/tiff/tiff.h"
#include "io/values.h"
#include "math/integer.h"

#include <stdlib.h>

static uint16_t short_tag(TIFF *tiff, uint32_t tag, uint16_t fallback)
{
    uint16_t value = fallback;
    return TIFFGetField(tiff, tag, &value) ? value : fallback;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag, uint32_t fallback)
{
    uint32_t value = fallback;
    return TIFFGetField(tiff, tag, &value) ? value : fallback;
}

static texfft_status describe_encoding(TIFF *tiff, io_encoding *encoding)
{
    const int bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    const uint16_t kind = short_tag(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    *encoding = (io_encoding){.bits = bits,
                              .floating = kind == SAMPLEFORMAT_IEEEFP,
                              .is_signed = kind == SAMPLEFORMAT_INT};
    if (kind == SAMPLEFORMAT_COMPLEXINT || kind == SAMPLEFORMAT_COMPLEXIEEEFP)
        return IO_REFUSE("the TIFF file has complex samples; save them as .npy");
    if (bits < 1 || bits > 64 ||
        (encoding->floating && bits != 16 && bits != 24 && bits != 32 && bits != 64))
        return IO_REFUSE("the TIFF file has %d-bit%s samples, which are not supported", bits,
                         encoding->floating ? " floating-point" : "");
    return TEXFFT_OK;
}

/* A tile is decoded whole, so its size must not escape the limit on the picture's. */
static bool has_vast_tiles(TIFF *tiff)
{
    const double tile =
        (double)long_tag(tiff, TIFFTAG_TILEWIDTH, 0) * long_tag(tiff, TIFFTAG_TILELENGTH, 0);
    const double page =
        (double)long_tag(tiff, TIFFTAG_IMAGEWIDTH, 0) * long_tag(tiff, TIFFTAG_IMAGELENGTH, 0);
    return tile > 4 * fmax(page, 2048.0 * 2048);
}

static texfft_status describe_page(TIFF *tiff, io_tiff_page *page)
{
    const uint16_t compression = short_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured(compression))
        return IO_REFUSE("the TIFF file uses compression %d, which this libtiff lacks",
                         compression);
    if (long_tag(tiff, TIFFTAG_IMAGEDEPTH, 1) > 1)
        return IO_REFUSE("the TIFF file holds a volume in one page; save it as a stack of pages");
    if (has_vast_tiles(tiff))
        return IO_CORRUPT("TIFF", "its tiles are far larger than the picture");
    const uint16_t samples = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    *page = (io_tiff_page){
        .width = long_tag(tiff, TIFFTAG_IMAGEWIDTH, 0),
        .height = long_tag(tiff, TIFFTAG_IMAGELENGTH, 0),
        .samples = samples,
        .photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC,
                                 samples >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK),
        .orientation = short_tag(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT),
        .planar = samples > 1 && short_tag(tiff, TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE,
    };
    if (page->photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        !page->planar) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        page->photometric = PHOTOMETRIC_RGB;
    }
    TF_TRY(describe_encoding(tiff, &page->encoding));
    page->lab =
        page->photometric == PHOTOMETRIC_CIELAB && samples >= 3 &&
        (io_is_native(&page->encoding, IO_UINT8) || io_is_native(&page->encoding, IO_UINT16));
    page->through_rgba = page->photometric > PHOTOMETRIC_SEPARATED &&
                         page->photometric != PHOTOMETRIC_CFA && !page->lab;
    char why[1024];
    if (page->through_rgba && !TIFFRGBAImageOK(tiff, why))
        return IO_REFUSE("the TIFF file's colour space (photometric %d) is not supported",
                         page->photometric);
    return TEXFFT_OK;
}

static void describe_channels(const io_tiff_file *file, io_tiff_page *page, io_picture *picture)
{
    if ((page->photometric == PHOTOMETRIC_RGB && page->samples >= 3) || page->lab)
        picture->colour = IO_RGB;
    if (page->photometric == PHOTOMETRIC_SEPARATED && page->samples >= 4 &&
        short_tag(file->tiff, TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK)
        picture->colour = IO_CMYK;

    uint16_t extras = 0, *kinds = NULL;
    TIFFGetField(file->tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    const size_t others = picture->channels - io_colour_channels(picture->colour);
    for (size_t after = 0; after < tf_min(extras, others); after++) {
        const uint16_t kind = kinds[extras - 1 - after];
        if (kind != EXTRASAMPLE_ASSOCALPHA && kind != EXTRASAMPLE_UNASSALPHA)
            continue;
        /* An array has the channels as they are stored. */
        const bool as_stored = file->source->for_array;
        picture->alpha = !as_stored || after == 0;
        picture->metadata.after_alpha = as_stored ? 0 : after;
        page->premultiplied = kind == EXTRASAMPLE_ASSOCALPHA && !as_stored;
    }
}

/* Whether the page is a measurement is settled here, unless `stack` has settled it. */
static void describe_values(const io_source *source, io_tiff_page *page, io_picture *picture,
                            const io_picture *stack)
{
    io_metadata *metadata = &picture->metadata;
    const bool plain = !page->encoding.floating && !page->encoding.is_signed;
    const bool tagged = stack->metadata.measured;
    if (stack->pages == 0) {
        const bool deep = picture->colour == IO_GREY && page->encoding.bits > 8;
        metadata->may_be_scan = plain && deep && !tagged;
        metadata->measured = !plain || ((tagged || deep) && !source->for_array);
    }
    metadata->declared = stack->metadata.declared;
    metadata->has_no_data = stack->metadata.has_no_data;
    metadata->no_data = stack->metadata.no_data;
    page->encoding = io_begin_values(picture, source);
    metadata->inverted = metadata->measured && page->photometric == PHOTOMETRIC_MINISWHITE;
    if (page->premultiplied && !io_is_float(picture->sample)) /* Quotients are not whole. */
        picture->sample = io_float_sample(source->options.precision);
}

/* The one-page picture that the current directory decodes to, without its samples or blocks. */
static texfft_status describe(const io_tiff_file *file, const io_picture *stack, io_tiff_page *page,
                              io_picture *picture)
{
    TF_TRY(describe_page(file->tiff, page));
    const io_encoding encoding = page->encoding;
    const io_blob *blocks = stack->metadata.blocks;
    *picture = (io_picture){
        .width = page->width,
        .height = page->height,
        .channels = page->samples,
        .pages = 1,
        .metadata = {.bits = encoding.bits,
                     .floating = encoding.floating,
                     .is_signed = encoding.is_signed,
                     .measured = stack->metadata.measured},
    };
    if (page->through_rgba) {
        io_set_channels(picture, 3);
        picture->metadata = (io_metadata){.bits = 8};
        return TEXFFT_OK;
    }
    /* To a microscopist the indices are the data, and the palette only a way to look at it. */
    if (page->photometric == PHOTOMETRIC_PALETTE && (blocks[IO_IMAGEJ].size || blocks[IO_OME].size))
        page->photometric = PHOTOMETRIC_MINISBLACK;
    if (page->photometric == PHOTOMETRIC_PALETTE) {
        if (encoding.bits > 16 || encoding.floating || page->samples > 2)
            return IO_CORRUPT("TIFF", "its samples cannot be indices of a palette");
        io_set_channels(picture, page->samples + 2u);
        picture->sample = IO_UINT16;
        picture->metadata = (io_metadata){.bits = 16};
        return TEXFFT_OK;
    }
    describe_channels(file, page, picture);
    if (page->lab) {
        picture->sample = io_sample_for_encoding(encoding, TEXFFT_SINGLE);
        picture->metadata.measured = false;
        return TEXFFT_OK;
    }
    describe_values(file->source, page, picture, stack);
    return TEXFFT_OK;
}

/* Moves to the next directory that is neither a thumbnail nor a mask. */
static texfft_status next_page(io_tiff_file *file, bool *found)
{
    do {
        *found = !TIFFLastDirectory(file->tiff);
        file->complaint[0] = '\0';
        if ((*found && !TIFFReadDirectory(file->tiff)) || file->overrun)
            return IO_TIFF_FAIL(file);
        file->has_masks =
            file->has_masks || long_tag(file->tiff, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_MASK;
    } while (*found && long_tag(file->tiff, TIFFTAG_SUBFILETYPE, 0) &
                           (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
    return TEXFFT_OK;
}

/* Goes to the first page. In a file of nothing but previews, that is the first of those. */
static texfft_status first_page(io_tiff_file *file)
{
    bool found = true;
    if (!TIFFSetDirectory(file->tiff, 0))
        return IO_TIFF_FAIL(file);
    if (long_tag(file->tiff, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) {
        uint16_t count = 0;
        uint64_t *offsets = NULL;
        if (TIFFGetField(file->tiff, TIFFTAG_SUBIFD, &count, &offsets))
            return IO_REFUSE("the TIFF file's first page is only a preview, as in a camera's raw "
                             "file; develop it first");
        TF_TRY(next_page(file, &found));
    }
    return found || TIFFSetDirectory(file->tiff, 0) ? TEXFFT_OK : IO_TIFF_FAIL(file);
}

/* Makes the stack one page longer, and deep enough for that page. */
static texfft_status add_page(io_picture *stack, const io_picture *page)
{
    const size_t number = ++stack->pages;
    if (page->width != stack->width || page->height != stack->height)
        return IO_REFUSE("its pages have different sizes (page 1 is %zu x %zu and page %zu is "
                         "%zu x %zu), so they form no stack; split them into files",
                         stack->width, stack->height, number, page->width, page->height);
    if (page->channels != stack->channels || page->colour != stack->colour ||
        page->alpha != stack->alpha)
        return IO_REFUSE("its pages have different colour types (page 1 has %zu channels and page "
                         "%zu has %zu), so they form no stack; split them into files",
                         stack->channels, number, page->channels);
    if (page->sample > stack->sample)
        stack->sample = page->sample;
    if (page->metadata.bits > stack->metadata.bits)
        stack->metadata.bits = page->metadata.bits;
    stack->metadata.floating = stack->metadata.floating || page->metadata.floating;
    stack->metadata.is_signed = stack->metadata.is_signed || page->metadata.is_signed;
    return TEXFFT_OK;
}

static size_t stored_bytes(const io_tiff_page *page)
{
    return tf_multiply(tf_multiply(page->width, page->height),
                       page->samples * (size_t)page->encoding.bits / 8);
}

/* Gives the stack its tags, and the fields of its first page. */
static texfft_status start_stack(const io_tiff_file *file, io_picture *stack, io_tiff_page *page)
{
    io_metadata *metadata = &stack->metadata;
    TF_TRY(describe_page(file->tiff, page));
    metadata->floating = page->encoding.floating;
    metadata->is_signed = page->encoding.is_signed;
    TF_TRY(io_tiff_read_tags(metadata, &file->first_tags));

    io_picture first;
    TF_TRY(describe(file, stack, page, &first));
    const io_metadata found = first.metadata;
    first.metadata = *metadata;
    *stack = first;
    metadata->bits = found.bits;
    metadata->floating = found.floating;
    metadata->is_signed = found.is_signed;
    metadata->declared = found.declared;
    metadata->has_no_data = found.has_no_data;
    metadata->measured = found.measured;
    metadata->may_be_scan = found.may_be_scan;
    metadata->inverted = found.inverted;
    metadata->after_alpha = found.after_alpha;
    if (page->lab) { /* Its profile does not describe the RGB that it becomes. */
        io_blob_free(&metadata->blocks[IO_ICC]);
        metadata->left_behind = "Lab colours beyond sRGB";
    }
    return TEXFFT_OK;
}

static io_tags current_tags(const io_tiff_file *file)
{
    return io_tags_parse(file->source->bytes, file->source->size, TIFFCurrentDirOffset(file->tiff));
}

static texfft_status survey(io_tiff_file *file, io_picture *stack, io_tiff_page *first)
{
    TF_TRY(first_page(file));
    file->first_tags = current_tags(file);
    TF_TRY(start_stack(file, stack, first));
    for (bool found = true;;) {
        TF_TRY(next_page(file, &found));
        if (!found)
            return TEXFFT_OK;
        io_tiff_page page;
        io_picture one;
        TF_TRY(describe(file, stack, &page, &one));
        TF_TRY(add_page(stack, &one));
        io_tags tags = current_tags(file);
        if (io_tiff_says_more(&tags, &file->first_tags))
            stack->metadata.left_behind = "tags of the later pages, such as their times";
        io_tags_free(&tags);
        io_release_now_and_then(&file->source->input, stack->pages, 1 << 12);
        if (page.orientation != first->orientation)
            return IO_REFUSE("its pages have different orientations; split them into files");
    }
}

/* ImageJ gives a stack beyond 4 GB one directory, and its description counts the pages that follow.
 * Sets the first page's `raw_offset` if this is such a file. */
static texfft_status find_hidden_pages(io_tiff_file *file, io_picture *stack, io_tiff_page *first)
{
    const size_t listed = stack->pages, counted = io_tiff_counted_pages(stack);
    if (counted <= listed)
        return TEXFFT_OK;
    TIFF *tiff = file->tiff;
    const size_t start = TIFFGetStrileOffset(tiff, 0), size = file->source->size;
    const size_t page_bytes = stored_bytes(first);
    const bool raw = short_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE &&
                     !TIFFIsTiled(tiff) && !first->through_rgba && first->encoding.bits >= 8 &&
                     tf_is_power_of_two((size_t)first->encoding.bits) && start > 0;
    if (raw && listed == 1 && tf_add(start, tf_multiply(counted, page_bytes)) <= size) {
        stack->pages = counted;
        first->raw_offset = start;
        return TEXFFT_OK;
    }
    /* A program that copied some of the pages may have copied the description with them. */
    if (raw && listed == 1 && size > tf_add(start, page_bytes) + 1 &&
        TIFFCurrentDirOffset(tiff) < start)
        return IO_TRUNCATED("TIFF");
    io_warn(file->source->options.warnings, "its description counts %zu pages, and it has only %zu",
            counted, listed);
    return TEXFFT_OK;
}

/* Directory i holds page place[i]. */
static texfft_status read_pages(io_tiff_file *file, const io_picture *picture,
                                const io_tiff_page *first, const size_t *place)
{
    for (size_t index = 0; index < picture->pages; index++) {
        io_tiff_page page;
        io_picture view, shape = *picture;
        bool found = true;
        TF_TRY(describe(file, picture, &page, &view));
        TF_TRY(add_page(&shape, &view)); /* The file may have changed since the survey. */
        view.sample = picture->sample;
        view.data = io_picture_page(picture, place[index]);
        if (first->raw_offset)
            page.raw_offset = first->raw_offset + index * stored_bytes(first);
        TF_TRY(io_tiff_read_page(file, &page, &view));
        if (!first->raw_offset)
            TF_TRY(next_page(file, &found));
    }
    return TEXFFT_OK;
}

static texfft_status read_stack(io_tiff_file *file, io_picture *picture, size_t **place)
{
    io_tiff_page first;
    TF_TRY(survey(file, picture, &first));
    io_input_release(&file->source->input);
    TF_TRY(first_page(file));
    TF_TRY(find_hidden_pages(file, picture, &first));
    TF_TRY(io_begin_picture(picture, file->source, 0));
    *place = calloc(picture->pages, sizeof **place);
    if (!*place)
        return TF_OUT_OF_MEMORY();
    io_tiff_axes axes = io_tiff_find_axes(picture, first.planar, *place);
    picture->metadata.planar = first.planar;
    if (file->source->for_array && axes.samples_name == 'C')
        axes.samples_name = 'S';
    TF_TRY(read_pages(file, picture, &first, *place));
    if (file->has_masks)
        picture->metadata.left_behind = "transparency masks";
    /* A map's coordinates are those of the rows as they are stored. */
    const bool is_map = io_is_map(&picture->metadata);
    TF_TRY(io_finish_photograph(picture, is_map ? ORIENTATION_TOPLEFT : first.orientation));
    return io_tiff_apply_axes(picture, &axes);
}

texfft_status io_tiff_read(io_picture *picture, const io_source *source)
{
    io_tiff_file file = {.source = source};
    TF_TRY(io_tiff_open(&file));
    size_t *place = NULL;
    const texfft_status status = read_stack(&file, picture, &place);
    free(place);
    io_tags_free(&file.first_tags);
    TIFFClose(file.tiff);
    return status;
}
