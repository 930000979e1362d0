/* Names a file's axes, from its metadata, from a layout or by a guess. */
#include "io/order.h"

#include "io/format.h"
#include "math/integer.h"

#include <string.h>

/* A short axis may be colours, or the parts of a complex number. */
enum { SHORT_AXIS = 4 };

size_t io_axes_length(const io_axes *axes, const char *names)
{
    size_t length = 1;
    for (int i = 0; i < axes->shape.rank; i++)
        if (strchr(names, axes->names[i]))
            length = tf_multiply(length, axes->shape.size[i]);
    return length;
}

void io_axes_add(io_axes *axes, char name, size_t length)
{
    axes->names[axes->shape.rank] = name;
    axes->shape.size[axes->shape.rank++] = length;
    axes->names[axes->shape.rank] = '\0';
}

bool io_has_axis(const io_axes *axes, char name)
{
    return !axes->guessed && axes->shape.rank > 0 && strchr(axes->names, name);
}

io_axes io_picture_axes(const io_picture *picture)
{
    /* A result may carry the metadata of a source of another size. */
    const io_axes *own = &picture->metadata.axes;
    if (own->shape.rank > 0 && io_axes_length(own, "X") == picture->width &&
        io_axes_length(own, "Y") == picture->height &&
        io_axes_length(own, "CS") == picture->channels &&
        io_axes_length(own, "T?Z") == picture->pages)
        return *own;
    io_axes axes = {.guessed = picture->pages > 1};
    if (picture->pages > 1)
        io_axes_add(&axes, '?', picture->pages);
    io_axes_add(&axes, 'Y', picture->height);
    io_axes_add(&axes, 'X', picture->width);
    if (picture->channels > 1)
        io_axes_add(&axes, 'S', picture->channels);
    return axes;
}

io_axes io_planar_axes(const io_picture *picture)
{
    const io_axes given = io_picture_axes(picture);
    io_axes axes = {.guessed = given.guessed};
    for (int i = 0; i < given.shape.rank; i++) {
        if (given.names[i] == 'Y' && strchr(given.names, 'S'))
            io_axes_add(&axes, 'S', io_axes_length(&given, "S"));
        if (given.names[i] != 'S')
            io_axes_add(&axes, given.names[i], given.shape.size[i]);
    }
    return axes;
}

io_axes io_guess_axes(const io_shape *shape)
{
    const int rank = shape->rank;
    io_axes axes = {.shape = *shape, .guessed = rank > 2};
    memset(axes.names, '?', (size_t)rank);
    axes.names[rank - 1] = 'X';
    if (rank > 1)
        axes.names[rank - 2] = 'Y';
    if (rank > 3 || (rank == 3 && shape->size[0] <= SHORT_AXIS))
        axes.names[rank - 3] = 'C';
    return axes;
}

size_t io_slices(const io_picture *picture)
{
    const io_axes axes = io_picture_axes(picture);
    const char *axis = strchr(axes.names, 'Z');
    axis = axis ? axis : strrchr(axes.names, '?');
    return axis ? axes.shape.size[axis - axes.names] : 1;
}

texfft_status io_require_known_channels(const io_picture *picture)
{
    const io_axes axes = io_picture_axes(picture);
    const size_t planes = io_axes_length(&axes, "C");
    if (!axes.guessed || planes == 1)
        return TEXFFT_OK;
    const char *lead = axes.shape.rank > 3 ? "T" : "";
    return IO_REFUSE("its %zu planes may be channels, slices or frames; say which with --layout, "
                     "such as --layout %sCYX or --layout %sZYX",
                     planes, lead, lead);
}

texfft_status io_check_layout(const char *layout)
{
    bool good = strchr(layout, 'Y') && strchr(layout, 'X');
    for (const char *at = layout; good && *at; at++)
        good = strchr("TZCYX", *at) && !strchr(at + 1, *at);
    return good ? TEXFFT_OK
                : IO_REFUSE("--layout takes a letter of TZCYX for each axis, each once and with Y "
                            "and X among them, such as ZYX or YXC, not '%s'",
                            layout);
}

static bool is_implied(const io_axes *axes, int axis, const char *layout)
{
    return axes->names[axis] == 'S' && (int)strlen(layout) < axes->shape.rank;
}

texfft_status io_name_axes(io_axes *axes, const char *layout)
{
    TF_TRY(io_check_layout(layout));
    /* The layout is matched from its end. A picture's own rows and columns keep their names. */
    io_axes named = *axes;
    const bool colours_last = axes->names[axes->shape.rank - 1] == 'S';
    size_t left = strlen(layout);
    for (int axis = axes->shape.rank; axis-- > 0;) {
        const bool last = colours_last && axis == axes->shape.rank - 1;
        if (last ? layout[left - 1] != 'C' : is_implied(axes, axis, layout))
            continue;
        if (left == 0 && axes->shape.size[axis] > 1)
            return IO_REFUSE("it has %d axes, and --layout %s names %zu", axes->shape.rank, layout,
                             strlen(layout));
        char name = '?';
        if (left > 0)
            name = layout[--left];
        if (name != 'C' || axes->names[axis] != 'S')
            named.names[axis] = name;
    }
    if (!strchr(named.names, 'X') || (named.shape.rank > 1 && !strchr(named.names, 'Y')))
        return IO_REFUSE("it has %d axes, and --layout %s names %zu", axes->shape.rank, layout,
                         strlen(layout));
    named.guessed = false;
    *axes = named;
    return TEXFFT_OK;
}
