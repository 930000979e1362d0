/* Arrays, and the reordering between their planes and a picture's interleaved channels. */
#include "io/array.h"

#include "io/failure.h"
#include "io/format.h"
#include "io/memory.h"
#include "io/order.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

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
        io_convert((io_run){.data = array->data, .sample = sample, .stride = 1},
                   (io_run){.data = array->data, .sample = sample, .stride = 2}, count);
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
    return !array->from_picture && !array->names[0] && shape->rank == 3 &&
           (shape->size[2] == 3 || shape->size[2] == 4);
}

texfft_status io_array_from_picture(io_array *array, io_picture *picture,
                                    texfft_precision precision)
{
    *array = (io_array){0};
    const io_axes axes = io_planar_axes(picture);
    /* Opacity is told from counts only while the channels are interleaved. */
    const bool convert_first = picture->alpha && picture->metadata.measured;
    texfft_status status =
        convert_first ? io_picture_convert(picture, io_float_sample(precision)) : TEXFFT_OK;
    if (status == TEXFFT_OK)
        status = io_picture_scatter(picture, &axes);
    if (status == TEXFFT_OK)
        status = io_picture_convert(picture, io_float_sample(precision));
    if (status == TEXFFT_OK) {
        *array = (io_array){.shape = axes.shape,
                            .precision = precision,
                            .from_picture = true,
                            .data = picture->data};
        for (int i = 0; !axes.guessed && i < axes.shape.rank; i++)
            array->names[i] = axes.names[i];
        if (strchr(array->names, 'S') && !strchr(array->names, 'C'))
            *strchr(array->names, 'S') = 'C';
        picture->data = NULL;
    }
    io_picture_free(picture);
    return status;
}

texfft_status io_picture_from_array(io_picture *picture, io_array *array)
{
    *picture = (io_picture){0};
    TF_TRY(io_array_set_complex(array, false));
    io_axes axes = io_guess_axes(&array->shape);
    if ((int)strlen(array->names) == array->shape.rank) {
        memcpy(axes.names, array->names, sizeof axes.names);
        axes.guessed = false;
    }
    io_picture made = {.sample = io_float_sample(array->precision),
                       .data = array->data,
                       .metadata.from_array = true};
    TF_TRY(io_picture_gather(&made, &axes));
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
