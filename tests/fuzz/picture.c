/* Any bytes are refused, or give a picture whose samples are all there and in range. With
 * ONLY_NETPBM, all the effort goes to that parser. */
#include "fuzz.h"
#include "io/format.h"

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
    io_picture_free(&picture);
    return 0;
}
