/* Any bytes are refused, or give a picture whose samples are all there and in range, and which
 * can be written with its metadata and read again. With ONLY_NETPBM, all the effort goes to that
 * parser. */
#include "fuzz.h"
#include "io/format.h"

#include <unistd.h>

static void write_and_read(const io_picture *picture, size_t choice)
{
    static const char *const extensions[] = {"tif", "tif", "ome.tif", "fits", "png", "jpg", "ppm"};
    char path[64];
    snprintf(path, sizeof path, "fuzz-%ld.%s", (long)getpid(),
             extensions[choice % (sizeof extensions / sizeof *extensions)]);
    if (io_picture_write(picture, path, NULL) != TEXFFT_OK)
        return;
    io_picture back;
    const io_read_options options = {.keep_nan = true, .keep_doubles = true};
    const texfft_status status = io_picture_read(&back, path, &options);
    const bool marked = !io_file_is_original(path);
    remove(path);
    /* A FITS file's other units are copied with whatever faults they have. */
    REQUIRE(status == TEXFFT_OK || picture->metadata.units);
    REQUIRE(status != TEXFFT_OK ||
            (marked && (back.width == picture->width || picture->metadata.units)));
    io_picture_free(&back);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (ONLY_NETPBM && !io_pnm.recognise(&(io_source){.bytes = data, .size = size}))
        return 0;
    io_warnings warnings = {0};
    const io_read_options options = {.max_pixels = 1 << 14,
                                     .fill_nan = true,
                                     .precision = size & 1 ? TEXFFT_DOUBLE : TEXFFT_SINGLE,
                                     .rgb = size & 2,
                                     .keep_doubles = size & 4,
                                     .warnings = &warnings};
    io_picture picture;
    if (io_picture_decode(&picture, data, size, "input", &options) != TEXFFT_OK) {
        REQUIRE(!picture.data && strncmp(texfft_last_error(), "input: ", 7) == 0);
        return 0;
    }
    REQUIRE(picture.width * picture.height * picture.pages - 1 < options.max_pixels);
    REQUIRE(picture.channels >= io_colour_channels(picture.colour) + picture.alpha);
    for (size_t i = 0; i < io_picture_samples(&picture); i++) {
        const double value = io_load(picture.data, picture.sample, i);
        REQUIRE(isfinite(value));
        REQUIRE(picture.metadata.measured || picture.metadata.floating ||
                picture.metadata.is_signed || (value >= 0 && value <= 1));
    }
    REQUIRE(io_page_moved(&picture, 0, 1.5, -2) == TEXFFT_OK);
    if (!ONLY_NETPBM)
        write_and_read(&picture, size / 8);
    io_picture_free(&picture);
    return 0;
}
