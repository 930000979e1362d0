/* Any bytes after the .npy signature are refused, or give an array that survives being written. */
#include "io/npy.h"
#include "fuzz.h"

static void check_round_trip(const io_array *array, io_read_options options)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    REQUIRE(stream);
    io_npy_write(array, stream);
    fclose(stream);

    io_array back;
    options.fill_nan = false; /* None may be left. */
    REQUIRE(io_array_decode(&back, bytes, size, "copy", &options) == TEXFFT_OK);
    REQUIRE(back.shape.rank == array->shape.rank && io_array_bytes(&back) == io_array_bytes(array));
    REQUIRE(memcmp(back.data, array->data, io_array_bytes(array)) == 0);
    io_array_free(&back);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!io_npy.recognise(&(io_source){.bytes = data, .size = size}))
        return 0;
    const io_read_options options = {.fill_nan = true,
                                     .precision = size % 2 ? TEXFFT_DOUBLE : TEXFFT_SINGLE};
    io_array array;
    if (io_array_decode(&array, data, size, "input", &options) == TEXFFT_OK)
        check_round_trip(&array, options);
    else
        REQUIRE(!array.data);
    io_array_free(&array);

    io_picture picture;
    if (io_picture_decode(&picture, data, size, "input", &options) == TEXFFT_OK)
        REQUIRE(io_picture_samples(&picture) <= size);
    io_picture_free(&picture);
    return 0;
}
