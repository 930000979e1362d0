/* The sample's interference. Its waves fall between bins, as real ones do. */
#include "state/sample.h"

#include "math/integer.h"

#include <math.h>

void sample_add_interference(const imaging_picture *picture)
{
    static const struct {
        double fx, fy, amplitude;
    } waves[] = {{0.0921, 0.0573, 0.07}, {-0.0634, 0.1712, 0.05}, {0.2318, -0.0446, 0.04}};

    uint8_t *sample = picture->data;
    for (size_t y = 0; y < picture->height; y++) {
        for (size_t x = 0; x < picture->width; x++, sample += picture->channels) {
            double offset = 0.14;
            for (size_t i = 0; i < TF_COUNT(waves); i++)
                offset += waves[i].amplitude *
                          sin(2 * M_PI * (waves[i].fx * (double)x + waves[i].fy * (double)y));
            for (size_t i = 0; i < imaging_colours(picture); i++)
                sample[i] = (uint8_t)lround(fmin(fmax(255 * offset + 0.72 * sample[i], 0), 255));
        }
    }
}
