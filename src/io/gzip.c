/* Unpacks gzip with zlib, which checks each member's length and checksum. */
#include "io/gzip.h"

#include "io/failure.h"
#include "io/memory.h"
#include "math/integer.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_ONLY = 16, STEP_BYTES = 1 << 20, WIDEST_PIXEL_BYTES = 32 };

static bool starts_member(const io_input *input, size_t at)
{
    return input->size >= at + 2 && input->bytes[at] == 0x1f && input->bytes[at + 1] == 0x8b;
}

bool io_is_gzip(const io_input *input)
{
    return starts_member(input, 0);
}

static texfft_status make_room(io_input *plain, size_t *capacity, size_t max_pixels)
{
    if (plain->size < *capacity)
        return TEXFFT_OK;
    if (plain->size > tf_add(tf_multiply(max_pixels, WIDEST_PIXEL_BYTES), STEP_BYTES))
        return IO_REFUSE("the file is too large: it unpacks to more than the limit of %zu pixels "
                         "could need, which --max-pixels raises",
                         max_pixels);
    void *bytes = (void *)plain->bytes;
    const size_t wanted = *capacity + *capacity / 8 + STEP_BYTES;
    TF_TRY(io_resize(&bytes, *capacity, wanted));
    plain->bytes = bytes;
    *capacity = wanted;
    return TEXFFT_OK;
}

static texfft_status unpack(z_stream *stream, io_input *plain, const io_input *packed,
                            size_t max_pixels)
{
    for (size_t at = 0, capacity = 0;;) {
        TF_TRY(make_room(plain, &capacity, max_pixels));
        stream->next_in = packed->bytes + at;
        stream->avail_in = (uInt)tf_min(packed->size - at, STEP_BYTES);
        stream->next_out = (Bytef *)plain->bytes + plain->size;
        stream->avail_out = (uInt)tf_min(capacity - plain->size, STEP_BYTES);
        const int code = inflate(stream, Z_NO_FLUSH);
        at = (size_t)(stream->next_in - packed->bytes);
        plain->size = (size_t)(stream->next_out - plain->bytes);
        io_input_release(packed);
        if (code == Z_STREAM_END && !starts_member(packed, at))
            return TEXFFT_OK;
        if (code == Z_STREAM_END)
            inflateReset(stream);
        else if (code == Z_BUF_ERROR)
            return IO_TRUNCATED("gzip");
        else if (code == Z_MEM_ERROR)
            return TF_OUT_OF_MEMORY();
        else if (code != Z_OK)
            return IO_CORRUPT("gzip", stream->msg ? stream->msg : "it cannot be unpacked");
    }
}

texfft_status io_gunzip(io_input *plain, const io_input *packed, size_t max_pixels)
{
    *plain = (io_input){0};
    z_stream stream = {0};
    if (inflateInit2(&stream, GZIP_ONLY + MAX_WBITS) != Z_OK)
        return TF_OUT_OF_MEMORY();
    const texfft_status status = unpack(&stream, plain, packed, max_pixels);
    inflateEnd(&stream);
    return status;
}
