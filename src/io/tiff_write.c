/* Writes TIFF as uncompressed strips, which is the fastest kind and the one every program reads. */
#include "io/memory.h"
#include "io/tiff.h"
#include "math/integer.h"

#include <stdlib.h>

enum { STRIP_BYTES = 256 << 10 };

static bool set_channels(TIFF *tiff, const io_picture *picture)
{
    static const int photometric[] = {[IO_GREY] = PHOTOMETRIC_MINISBLACK,
                                      [IO_RGB] = PHOTOMETRIC_RGB,
                                      [IO_CMYK] = PHOTOMETRIC_SEPARATED};
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, (int)picture->channels);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric[picture->colour]);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    const size_t extras = picture->channels - io_colour_channels(picture->colour);
    if (extras == 0)
        return true;
    uint16_t *kinds = calloc(extras, sizeof *kinds);
    if (!kinds)
        return false;
    kinds[extras - 1] = picture->alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
    const bool set = TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, (int)extras, kinds);
    free(kinds);
    return set;
}

static bool set_tags(TIFF *tiff, const io_picture *picture, io_encoding encoding, size_t strip_rows)
{
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)picture->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)picture->height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)strip_rows);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, encoding.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 encoding.floating    ? SAMPLEFORMAT_IEEEFP
                 : encoding.is_signed ? SAMPLEFORMAT_INT
                                      : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_SOFTWARE, IO_SOFTWARE);
    const io_metadata *metadata = &picture->metadata;
    if (metadata->dpi[0] > 0) {
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, metadata->dpi[0]);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, metadata->dpi[1]);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT,
                     metadata->unitless ? RESUNIT_NONE : RESUNIT_INCH);
    }
    if (metadata->blocks[IO_ICC].size)
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)metadata->blocks[IO_ICC].size,
                     metadata->blocks[IO_ICC].bytes);
    return set_channels(tiff, picture);
}

/* ImageJ reads a stack as one run of pixels. libtiff would put each page's directory after it, at
 * the end of the file, so room is left for all the strips, and they are steered into it. */
static bool write_pages(io_tiff_file *file, const io_picture *picture, io_encoding encoding,
                        unsigned char *strip, size_t strip_rows)
{
    const size_t row_samples = picture->width * picture->channels;
    const size_t bytes = (size_t)encoding.bits / 8, first = TIFFIsBigTIFF(file->tiff) ? 16 : 8;
    const size_t end = first + io_picture_samples(picture) * bytes;
    if (fseeko(file->stream, (off_t)end - 1, SEEK_SET) != 0 || putc(0, file->stream) == EOF ||
        fflush(file->stream) != 0)
        return false;
    TIFF *tiff = file->tiff;
    for (size_t page = 0; page < picture->pages; page++) {
        if (!set_tags(tiff, picture, encoding, strip_rows))
            return false;
        if (page == 0 && picture->metadata.blocks[IO_IMAGEJ].size)
            TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, picture->metadata.blocks[IO_IMAGEJ].bytes);
        for (size_t top = 0; top < picture->height; top += strip_rows) {
            const size_t count = tf_min(strip_rows, picture->height - top) * row_samples;
            const size_t start = (page * picture->height + top) * row_samples;
            io_pack(strip, &encoding, io_picture_run(picture, start, 1), count);
            file->next_strip = first + start * bytes;
            const tmsize_t written = TIFFWriteEncodedStrip(tiff, (uint32_t)(top / strip_rows),
                                                           strip, (tmsize_t)(count * bytes));
            file->next_strip = 0;
            if (written < 0)
                return false;
        }
        if (!TIFFWriteDirectory(tiff))
            return false;
    }
    return true;
}

texfft_status io_tiff_write(const io_picture *picture, const io_sink *sink)
{
    if (picture->channels > UINT16_MAX)
        return IO_REFUSE("TIFF holds at most 65535 channels, not %zu", picture->channels);
    const size_t row_bytes = picture->width * picture->channels * (size_t)sink->encoding.bits / 8;
    const size_t strip_rows = tf_min(STRIP_BYTES / (row_bytes + 1) + 1, picture->height);
    const size_t page_bytes = row_bytes * picture->height + picture->metadata.blocks[IO_ICC].size +
                              6 * picture->channels + 1024;
    const bool big = page_bytes * picture->pages > UINT32_MAX / 100 * 99;

    io_tiff_file file = {.stream = sink->stream};
    TF_TRY(io_tiff_open(&file, big ? "w8" : "w"));
    unsigned char *strip = io_allocate(strip_rows * row_bytes);
    texfft_status status = strip ? TEXFFT_OK : TEXFFT_ERROR_OUT_OF_MEMORY;
    if (strip && !write_pages(&file, picture, sink->encoding, strip, strip_rows))
        status = IO_TIFF_FAIL(&file);
    free(strip);
    TIFFClose(file.tiff);
    return status;
}
