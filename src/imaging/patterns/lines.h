/* Measuring thin parallel lines that were laid over a picture, and taking them out. They touch few
 * pixels, so this is done on the host. Knows no OpenGL. */
#pragma once

#include "imaging/gpu.h"

/* One channel on the host, in tight rows. */
typedef struct imaging_raster {
    imaging_size size;
    float *values;
} imaging_raster;

static inline float *imaging_raster_at(imaging_raster raster, int x, int y)
{
    return raster.values + (size_t)y * (size_t)raster.size.width + (size_t)x;
}

/* One set of lines as a picture shows it. Lengths are in pixels, at right angles to the lines. */
typedef struct imaging_ruling {
    imaging_point frequency;
    double centre;   /* From the picture's corner to the middle of a line. */
    double width;    /* Of the pixels that a line touches. */
    double contrast; /* How much lighter a line is than its surroundings. */
    double rival;    /* The highest other crest between two lines, over theirs. */
} imaging_ruling;

imaging_ruling imaging_measure_ruling(imaging *gpu, imaging_raster raster, imaging_point frequency);

/* From the middle of the nearest line to a pixel. Unless `line` is null, it gets the line's number.
 */
double imaging_ruling_offset(const imaging_ruling *ruling, int x, int y, long *line);

/* The values of the two pixels `distance` before and after one, along the axis that crosses the
 * lines most steeply. False at the picture's border. */
bool imaging_ruling_sides(const imaging_ruling *ruling, imaging_raster raster, int x, int y,
                          int distance, float sides[2]);

/* In place. */
void imaging_erase_lines(imaging *gpu, imaging_raster raster, const imaging_lines *lines,
                         size_t count);
