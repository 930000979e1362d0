/* Arrays, and the reordering between their planes and a picture's interleaved channels. */
#include "io/array.h"

#include "io/failure.h"
#include "io/format.h"
#include "io/memory.h"
#include "io/reorder.h"
#include "math/integer.h"

#include <stdlib.h>

size_t io_shape_count(const io_shape *shape)
{
    size_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count = tf_multiply(count, shape->size[axis]);
    return count;
}

size_t io_array_bytes(const io_array *array)
{
    const size_t number = io_sample_bytes(io_float_sample(array->precision));
    return tf_multiply(io_shape_count(&array->shape), array->is_complex ? 2 * number : number);
}

texfft_status io_array_create(io_array *array, const io_array *like)
{
    io_array made = *like;
    *array = (io_array){0};
    if (made.shape.rank < 1 || made.shape.rank > IO_MAX_RANK || io_array_bytes(&made) == 0)
        return IO_REFUSE("the array has no values");
    made.data = io_allocate(io_array_bytes(&made));
    if (!made.data)
        return TEXFFT_ERROR_OUT_OF_MEMORY;
    *array = made;
    return TEXFFT_OK;
}

void io_array_shrink(io_array *array, const io_array *like)
{
    void *data = array->data, *smaller = realloc(data, tf_max(io_array_bytes(like), 1));
    *array = *like;
    array->data = smaller ? smaller : data;
}

texfft_status io_array_set_complex(io_array *array, bool is_complex)
{
    const size_t count = io_shape_count(&array->shape), bytes = io_array_bytes(array);
    if (array->is_complex == is_complex)
        return TEXFFT_OK;
    if (bytes < sizeof(float))
        return IO_REFUSE("the array has no values");
    const io_sample sample = io_float_sample(array->precision);
    if (is_complex) {
        TF_TRY(io_resize(&array->data, bytes, 2 * bytes));
        void *data = array->data;
        for (size_t i = count; i-- > 0;) {
            io_store(data, sample, 2 * i, io_load(data, sample, i));
            io_store(data, sample, 2 * i + 1, 0);
        }
    } else {
        io_convert((io_run){array->data, sample, 0, 1}, (io_run){array->data, sample, 0, 2}, count);
        io_array real = *array;
        real.is_complex = false;
        io_array_shrink(array, &real);
    }
    array->is_complex = is_complex;
    return TEXFFT_OK;
}

bool io_array_may_be_colour(const io_array *array)
{
    const io_shape *shape = &array->shape;
    return !array->from_picture && shape->rank == 3 && (shape->size[2] == 3 || shape->size[2] == 4);
}

io_shape io_picture_shape(const io_picture *picture)
{
    /* A result may carry the metadata of a source of another size. */
    io_shape shape = picture->metadata.array;
    if (shape.rank > 0 && io_shape_count(&shape) == io_picture_samples(picture) &&
        shape.size[shape.rank - 1] == picture->width &&
        (shape.rank == 1 || shape.size[shape.rank - 2] == picture->height))
        return shape;
    shape = (io_shape){0};
    if (picture->pages > 1)
        shape.size[shape.rank++] = picture->pages;
    if (picture->channels > 1)
        shape.size[shape.rank++] = picture->channels;
    shape.size[shape.rank++] = picture->height;
    shape.size[shape.rank++] = picture->width;
    return shape;
}

/* Turns each page's interleaved channels into planes, or back. */
static texfft_status transpose_channels(const io_picture *picture, bool to_planes)
{
    const size_t pixels = picture->width * picture->height, channels = picture->channels;
    for (size_t page = 0; page < picture->pages; page++)
        TF_TRY(io_transpose(
            (io_matrix){io_picture_page(picture, page), to_planes ? pixels : channels,
                        to_planes ? channels : pixels, io_sample_bytes(picture->sample)}));
    return TEXFFT_OK;
}

texfft_status io_array_from_picture(io_array *array, io_picture *picture,
                                    texfft_precision precision)
{
    *array = (io_array){0};
    texfft_status status = transpose_channels(picture, true);
    if (status == TEXFFT_OK)
        status = io_picture_convert(picture, io_float_sample(precision));
    if (status == TEXFFT_OK) {
        *array = (io_array){io_picture_shape(picture), false, precision, true, picture->data};
        picture->data = NULL;
    }
    io_picture_free(picture);
    return status;
}

texfft_status io_picture_from_array(io_picture *picture, io_array *array)
{
    *picture = (io_picture){0};
    TF_TRY(io_array_set_complex(array, false));
    const io_shape *shape = &array->shape;
    const int rank = shape->rank;
    io_picture made = {.width = shape->size[rank - 1],
                       .height = rank > 1 ? shape->size[rank - 2] : 1,
                       .channels = 1,
                       .sample = io_float_sample(array->precision),
                       .data = array->data,
                       .metadata.array = *shape};
    if (rank > 3 || (rank == 3 && shape->size[0] <= 4))
        made.channels = shape->size[rank - 3];
    made.colour = made.channels == 3 || made.channels == 4 ? IO_RGB : IO_GREY;
    made.pages = io_shape_count(shape) / made.width / made.height / made.channels;
    TF_TRY(transpose_channels(&made, false));
    *picture = made;
    *array = (io_array){0};
    return TEXFFT_OK;
}

void io_array_free(io_array *array)
{
    if (!array)
        return;
    free(array->data);
    *array = (io_array){0};
}
