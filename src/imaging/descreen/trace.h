/* Where a screen lies in a region of a page, on the host. */
#pragma once

#include "imaging/descreen/cut.h"

enum { IMAGING_LARGEST_TRACE = 2048 }; /* A side. */

typedef struct imaging_trace {
    imaging_region region;
    imaging_raster grey, cover; /* The cover has a value for each cell. */
    int cell;
    double part; /* The mean cover. It is zero after a failure. */
} imaging_trace;

imaging_trace imaging_trace_screen(imaging *gpu, const imaging_picture *picture,
                                   const imaging_screen *screen, imaging_region region);
void imaging_trace_free(imaging_trace trace);

/* At a pixel of the region. */
static inline float imaging_cover_at(const imaging_trace *trace, int x, int y)
{
    return *imaging_raster_at(trace->cover, x / trace->cell, y / trace->cell);
}
