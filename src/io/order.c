/* Takes samples from the order of a file's axes to a picture's, and back. */
#include "io/order.h"

#include "io/output.h"
#include "io/reorder.h"
#include "math/integer.h"

#include <string.h>

/* A picture's order in memory. */
static const char picture_order[] = "T?ZYXCS";

static size_t product(const size_t *size, int from, int to)
{
    size_t length = 1;
    for (int i = from; i < to; i++)
        length *= size[i];
    return length;
}

/* Axis i goes to place[i]. Each step is a transposition, which carries one axis forward past all
 * those that it must precede, together with any that already follow it in order. */
static texfft_status permute(void *data, size_t cell_bytes, io_shape shape, int *place)
{
    for (int next = 0; next < shape.rank; next++) {
        int from = next, to;
        while (place[from] != next)
            from++;
        for (to = from + 1; to < shape.rank && place[to] == place[to - 1] + 1;)
            to++;
        io_matrix matrix = {data, product(shape.size, next, from), product(shape.size, from, to),
                            product(shape.size, to, shape.rank) * cell_bytes};
        for (size_t i = 0; from > next && i < product(shape.size, 0, next); i++) {
            TF_TRY(io_transpose(matrix));
            matrix.data = (char *)matrix.data + matrix.rows * matrix.columns * matrix.cell_bytes;
        }
        for (int moved = 0; moved < to - from; moved++)
            for (int i = from + moved; i > next + moved; i--) {
                io_swap_bytes(&place[i], &place[i - 1], sizeof *place);
                io_swap_bytes(&shape.size[i], &shape.size[i - 1], sizeof *shape.size);
            }
    }
    return TEXFFT_OK;
}

/* Sorts the axes by `order`. Axis i goes to place[i]. */
static io_axes sorted(const io_axes *axes, const char *order, int *place)
{
    io_axes result = {.guessed = axes->guessed};
    for (const char *name = order; *name; name++)
        for (int i = 0; i < axes->shape.rank; i++)
            if (axes->names[i] == *name) {
                place[i] = result.shape.rank;
                io_axes_add(&result, *name, axes->shape.size[i]);
            }
    return result;
}

texfft_status io_picture_gather(io_picture *picture, const io_axes *axes)
{
    int place[IO_MAX_RANK] = {0};
    sorted(axes, picture_order, place);
    TF_TRY(permute(picture->data, io_sample_bytes(picture->sample), axes->shape, place));
    picture->width = io_axes_length(axes, "X");
    picture->height = io_axes_length(axes, "Y");
    picture->pages = io_axes_length(axes, "T?Z");
    picture->channels = io_axes_length(axes, "CS");
    if (!strchr(axes->names, 'S') || io_axes_length(axes, "C") > 1) {
        const bool pictorial = axes->guessed || axes->names[axes->shape.rank - 1] == 'C';
        const bool rgb = pictorial && (picture->channels == 3 || picture->channels == 4);
        picture->colour = rgb ? IO_RGB : IO_GREY;
        picture->alpha = false;
        picture->metadata.after_alpha = 0;
    }
    picture->metadata.axes = *axes;
    return TEXFFT_OK;
}

texfft_status io_picture_scatter(const io_picture *picture, const io_axes *axes)
{
    int place[IO_MAX_RANK] = {0}, back[IO_MAX_RANK] = {0};
    const io_axes held = sorted(axes, picture_order, place);
    for (int i = 0; i < axes->shape.rank; i++)
        back[place[i]] = i;
    return permute(picture->data, io_sample_bytes(picture->sample), held.shape, back);
}

texfft_status io_picture_join_pages(io_picture *picture)
{
    const io_axes before = io_picture_axes(picture);
    const int leading = (int)strcspn(before.names, "SY");
    if (leading < 2)
        return TEXFFT_OK;
    io_axes after = {.guessed = true};
    io_axes_add(&after, '?', product(before.shape.size, 0, leading));
    for (int i = leading; i < before.shape.rank; i++)
        io_axes_add(&after, before.names[i], before.shape.size[i]);
    TF_TRY(io_picture_scatter(picture, &before));
    return io_picture_gather(picture, &after);
}

texfft_status io_picture_set_layout(io_picture *picture, const char *layout)
{
    const io_axes before = io_picture_axes(picture);
    io_axes after = before;
    TF_TRY(io_name_axes(&after, layout));
    if (strcmp(before.names, after.names) == 0 && !strchr(after.names, 'C')) {
        picture->metadata.axes = after;
        return TEXFFT_OK;
    }
    TF_TRY(io_picture_scatter(picture, &before));
    return io_picture_gather(picture, &after);
}

texfft_status io_array_arrange(io_array *array, const char *order)
{
    io_axes axes = {.shape = array->shape};
    memcpy(axes.names, array->names, sizeof axes.names);
    int place[IO_MAX_RANK] = {0};
    const io_axes result = sorted(&axes, order, place);
    if (result.shape.rank != array->shape.rank)
        return IO_REFUSE("the array's axes '%s' are not among '%s'", array->names, order);
    const size_t cell_bytes = io_array_bytes(array) / io_shape_count(&array->shape);
    TF_TRY(permute(array->data, cell_bytes, array->shape, place));
    array->shape = result.shape;
    memcpy(array->names, result.names, sizeof array->names);
    return TEXFFT_OK;
}

io_walk io_walk_of(const io_picture *picture, const io_axes *axes)
{
    int place[IO_MAX_RANK] = {0};
    const io_axes held = sorted(axes, picture_order, place);
    io_walk walk = {.picture = picture, .rank = 1, .size = {1}, .stride = {1}};
    for (int i = 0; i < axes->shape.rank; i++) {
        const size_t size = axes->shape.size[i];
        const size_t stride = product(held.shape.size, place[i] + 1, held.shape.rank);
        if (size == 1)
            continue;
        /* Axes that follow each other in memory too make one long run. */
        const bool joins = walk.stride[walk.rank - 1] == size * stride;
        walk.rank += !joins;
        walk.size[walk.rank - 1] = joins ? walk.size[walk.rank - 1] * size : size;
        walk.stride[walk.rank - 1] = stride;
    }
    return walk;
}

void io_walk_pack(io_walk *walk, unsigned char *bytes, const io_encoding *encoding, size_t count)
{
    const io_picture *picture = walk->picture;
    const int last = walk->rank - 1;
    while (count > 0) {
        size_t start = 0, index = walk->done;
        for (int axis = last; axis >= 0; index /= walk->size[axis--])
            start += index % walk->size[axis] * walk->stride[axis];
        size_t part = tf_min(count, walk->size[last] - walk->done % walk->size[last]);
        if (picture->alpha && picture->metadata.after_alpha) { /* It returns to its place. */
            const size_t channels = picture->channels, channel = start % channels;
            const size_t place = channels - 1 - picture->metadata.after_alpha;
            start = channel == place ? start - channel + channels - 1 : start - (channel > place);
            part = walk->stride[last] % channels == 0 ? part : 1;
        }
        io_pack(bytes, encoding, io_picture_run(picture, start, walk->stride[last]), part);
        bytes += part * (size_t)encoding->bits / 8;
        walk->done += part;
        count -= part;
    }
}

void io_walk_write(io_walk *walk, const io_sink *sink, bool swap, size_t count)
{
    double piece[1 << 13];
    const size_t bytes = (size_t)sink->encoding.bits / 8;
    const io_picture *picture = walk->picture;
    const bool one_run = walk->size[walk->rank - 1] == io_picture_samples(picture);
    if (!swap && one_run && !picture->metadata.after_alpha &&
        io_is_native(&sink->encoding, picture->sample)) {
        io_write_bulk(sink->stream, (const char *)picture->data + walk->done * bytes,
                      count * bytes);
        walk->done += count;
        return;
    }
    for (size_t part; count > 0 && !ferror(sink->stream); count -= part) {
        part = tf_min(count, sizeof piece / bytes);
        io_walk_pack(walk, (unsigned char *)piece, &sink->encoding, part);
        if (swap)
            io_reverse_bytes(piece, bytes, part);
        fwrite(piece, bytes, part, sink->stream);
    }
}
