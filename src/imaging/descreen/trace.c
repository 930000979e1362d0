/* The region goes to the GPU in grey, and is traced as it will be when it is filtered. */
#include "imaging/descreen/trace.h"

#include "imaging/patterns/screens.h"

#include <stdlib.h>

imaging_trace imaging_trace_screen(imaging *gpu, const imaging_picture *picture,
                                   const imaging_screen *screen, imaging_region region)
{
    imaging_trace found = {region, imaging_cut_grey(gpu, picture, region),
                           .cell = imaging_screen_cell(screen)};
    const imaging_picture grey = imaging_raster_picture(found.grey);
    const imaging_texture texture = imaging_upload(gpu, &grey);
    const imaging_plane cover = imaging_screen_cover(gpu, &texture, screen);
    found.cover = (imaging_raster){cover.size, imaging_read(gpu, cover)};
    for (size_t i = 0; found.cover.values && i < imaging_area(cover.size); i++)
        found.part += found.cover.values[i] / (double)imaging_area(cover.size);
    imaging_give(gpu, cover);
    imaging_give_texture(gpu, &texture);
    return found;
}

void imaging_trace_free(imaging_trace trace)
{
    free(trace.grey.values);
    free(trace.cover.values);
}
