/* Makes sense of a TIFF file's directories: which are pages, and what picture they form. */
#include "io/imagej.h"
#include "io/orientation.h"
#include "io/tiff.h"
#include "io/values.h"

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

/* The one-page picture that the current directory decodes to, without its samples. */
static texfft_status describe(const io_tiff_file *file, io_tiff_page *page, io_picture *picture)
{
    TF_TRY(describe_page(file->tiff, page));
    const io_encoding encoding = page->encoding;
    const texfft_precision precision = file->source->options.precision;
    *picture = (io_picture){
        .width = page->width,
        .height = page->height,
        .channels = page->samples,
        .pages = 1,
        .sample = io_sample_for_encoding(encoding, precision),
        .metadata = {.bits = encoding.bits,
                     .floating = encoding.floating,
                     .is_signed = encoding.is_signed},
    };
    if (page->through_rgba) {
        io_set_channels(picture, 3);
        picture->sample = IO_UINT8;
        picture->metadata = (io_metadata){.bits = 8};
        return TEXFFT_OK;
    }
    if (page->photometric == PHOTOMETRIC_PALETTE) {
        if (encoding.bits > 16 || encoding.floating || page->samples > 2)
            return IO_CORRUPT("TIFF", "its samples cannot be indices of a palette");
        io_set_channels(picture, page->samples + 2u);
        picture->sample = IO_UINT16;
        picture->metadata = (io_metadata){.bits = 16};
        return TEXFFT_OK;
    }
    if ((page->photometric == PHOTOMETRIC_RGB && page->samples >= 3) || page->lab)
        picture->colour = IO_RGB;
    if (page->photometric == PHOTOMETRIC_SEPARATED && page->samples >= 4 &&
        short_tag(file->tiff, TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK)
        picture->colour = IO_CMYK;

    uint16_t extras = 0, *kinds = NULL;
    if (TIFFGetField(file->tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds) && extras > 0 &&
        picture->channels > io_colour_channels(picture->colour)) {
        const bool associated = kinds[extras - 1] == EXTRASAMPLE_ASSOCALPHA;
        picture->alpha = associated || kinds[extras - 1] == EXTRASAMPLE_UNASSALPHA;
        page->premultiplied = associated && !file->source->for_array;
    }
    picture->metadata.may_be_scan = !encoding.floating && !encoding.is_signed &&
                                    picture->colour == IO_GREY && encoding.bits > 8;
    picture->metadata.measured = encoding.floating || encoding.is_signed ||
                                 (picture->metadata.may_be_scan && !file->source->for_array);
    page->encoding = io_begin_values(picture, file->source);
    if (page->premultiplied) /* The quotients are not whole numbers. */
        picture->sample = io_float_sample(precision);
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
    return TEXFFT_OK;
}

static texfft_status survey(io_tiff_file *file, io_picture *stack, unsigned *orientation)
{
    io_tiff_page page;
    TF_TRY(first_page(file));
    TF_TRY(describe(file, &page, stack));
    *orientation = page.orientation;
    for (bool found = true;;) {
        TF_TRY(next_page(file, &found));
        if (!found)
            return TEXFFT_OK;
        io_picture one;
        TF_TRY(describe(file, &page, &one));
        TF_TRY(add_page(stack, &one));
        if (page.orientation != *orientation)
            return IO_REFUSE("its pages have different orientations; split them into files");
    }
}

static texfft_status read_metadata(const io_tiff_file *file, io_picture *picture)
{
    const char *description = NULL;
    TIFFGetField(file->tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    TF_TRY(io_keep_imagej(picture, description, file->source->options.warnings));

    /* Microscopists' programs put pixels a micron under "no unit", so such figures are kept too. */
    float x = 0, y = 0;
    if (TIFFGetField(file->tiff, TIFFTAG_XRESOLUTION, &x) &&
        TIFFGetField(file->tiff, TIFFTAG_YRESOLUTION, &y)) {
        const unsigned unit = short_tag(file->tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
        const bool scale =
            unit == RESUNIT_NONE && (x != 1 || picture->metadata.blocks[IO_IMAGEJ].size);
        io_set_resolution(&picture->metadata, x, y, scale ? RESUNIT_INCH : unit);
        picture->metadata.unitless = unit == RESUNIT_NONE;
    }

    if (short_tag(file->tiff, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_CIELAB)
        return TEXFFT_OK; /* Its profile does not describe the RGB that it becomes. */
    uint32_t size = 0;
    const void *profile = NULL;
    TIFFGetField(file->tiff, TIFFTAG_ICCPROFILE, &size, &profile);
    return io_blob_set(&picture->metadata.blocks[IO_ICC], profile, size);
}

static texfft_status read_stack(io_tiff_file *file, io_picture *picture)
{
    unsigned orientation = 1;
    io_input_release(&file->source->input);
    TF_TRY(survey(file, picture, &orientation));
    TF_TRY(io_begin_picture(picture, file->source, 0));
    TF_TRY(first_page(file));
    TF_TRY(read_metadata(file, picture));
    for (size_t index = 0; index < picture->pages; index++) {
        io_tiff_page page;
        io_picture view, shape = *picture;
        bool found = true;
        TF_TRY(describe(file, &page, &view));
        TF_TRY(add_page(&shape, &view)); /* The file may have changed since the survey. */
        view.sample = picture->sample;
        view.data = io_picture_page(picture, index);
        TF_TRY(io_tiff_read_page(file, &page, &view));
        TF_TRY(next_page(file, &found));
    }
    return io_orient(picture, orientation);
}

texfft_status io_tiff_read(io_picture *picture, const io_source *source)
{
    io_tiff_file file = {.source = source};
    TF_TRY(io_tiff_open(&file, "rm"));
    const texfft_status status = read_stack(&file, picture);
    TIFFClose(file.tiff);
    return status;
}
