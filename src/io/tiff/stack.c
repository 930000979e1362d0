/* OME-XML is believed first, then ImageJ's description, then tifffile's. */
#include "io/tiff/stack.h"

#include "io/order.h"
#include "io/tiff/imagej.h"
#include "io/tiff/ome.h"
#include "io/tiff/shaped.h"

#include <string.h>

/* Takes a page's own axes off the end of the shape. False if they are not there. */
static bool split_shape(io_tiff_axes *found, const io_axes *shape, const io_picture *stack)
{
    const size_t samples = stack->channels;
    const size_t page[] = {found->planar ? samples : 1, stack->height, stack->width,
                           found->planar ? 1 : samples};
    int rank = shape->shape.rank;
    for (size_t i = 4; i-- > 0;) {
        const bool optional = (i == 0 || i == 3) && page[i] == 1;
        if (optional)
            continue;
        if (rank == 0 || shape->shape.size[--rank] != page[i])
            return false;
        const char name = shape->names[rank];
        if ((i == 0 || i == 3) && (name == 'T' || name == 'Z'))
            found->samples_name = name;
    }
    found->pages = (io_axes){.guessed = shape->guessed};
    for (int i = 0; i < rank; i++) {
        io_axes_add(&found->pages, '?', shape->shape.size[i]);
        if (strchr("TZC", shape->names[i]))
            found->pages.names[i] = shape->names[i];
    }
    /* tifffile saves any three or four planes as RGB, unless it is told not to. */
    if (shape->guessed && found->planar && stack->colour == IO_RGB &&
        (stack->metadata.floating || stack->metadata.is_signed))
        found->samples_name = 'C';
    return true;
}

size_t io_tiff_counted_pages(const io_picture *stack)
{
    io_shaped shaped;
    if (io_shaped_read(&shaped, &stack->metadata.blocks[IO_SHAPED]) && shaped.truncated)
        return io_shape_count(&shaped.axes.shape) / stack->channels /
               (stack->width + !stack->width) / (stack->height + !stack->height);
    return io_imagej_pages(&stack->metadata);
}

io_tiff_axes io_tiff_find_axes(io_picture *stack, bool planar, size_t *place)
{
    io_metadata *metadata = &stack->metadata;
    io_tiff_axes found = {.planar = planar, .samples_name = 'S'};
    for (size_t i = 0; i < stack->pages; i++)
        place[i] = i;
    if (metadata->blocks[IO_OME].size) {
        if (io_ome_read(&found.pages, place, metadata, stack->pages, stack->channels))
            return found;
        io_blob_free(&metadata->blocks[IO_OME]);
        metadata->left_behind = "OME-XML, which describes pages that are not in this file";
    }
    if (io_imagej_axes(&found.pages, metadata, stack->pages))
        return found;

    io_shaped shaped;
    const bool fits = io_shaped_read(&shaped, &metadata->blocks[IO_SHAPED]) &&
                      split_shape(&found, &shaped.axes, stack) &&
                      io_shape_count(&found.pages.shape) == stack->pages;
    if (!shaped.has_more)
        io_blob_free(&metadata->blocks[IO_SHAPED]);
    if (fits)
        return found;
    found =
        (io_tiff_axes){.pages.guessed = stack->pages > 1, .planar = planar, .samples_name = 'S'};
    if (stack->pages > 1)
        io_axes_add(&found.pages, '?', stack->pages);
    return found;
}

static io_axes all_axes(const io_picture *stack, const io_tiff_axes *found, size_t samples,
                        bool planar, char samples_name)
{
    io_axes axes = found->pages;
    axes.guessed = axes.guessed && (axes.shape.rank > 0 || samples_name == 'C');
    if (samples > 1 && planar)
        io_axes_add(&axes, samples_name, samples);
    io_axes_add(&axes, 'Y', stack->height);
    io_axes_add(&axes, 'X', stack->width);
    if (samples > 1 && !planar)
        io_axes_add(&axes, samples_name, samples);
    return axes;
}

texfft_status io_tiff_apply_axes(io_picture *stack, const io_tiff_axes *found)
{
    const size_t samples = stack->channels;
    const io_axes decoded = all_axes(stack, found, samples, false, 'S');
    const io_axes stored = all_axes(stack, found, samples, found->planar, 'S');
    const io_axes named = all_axes(stack, found, samples, found->planar, found->samples_name);
    TF_TRY(io_picture_gather(stack, &decoded));
    stack->metadata.axes = stored;
    if (found->samples_name == 'S')
        return TEXFFT_OK;
    TF_TRY(io_picture_scatter(stack, &stored));
    return io_picture_gather(stack, &named);
}
