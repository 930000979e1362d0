/* Measuring a picture's spectrum for descreening, and its waves more finely than by bins. */
#pragma once

#include "imaging/descreen/peaks.h"
#include "imaging/filter/repair.h"

/* Over all colours, so that each ink's screen shows. Unless `speckled` is null, a channel
 * with many specks is rid of them first, and *speckled is set. The caller frees the values. */
imaging_amplitudes imaging_measure(imaging *gpu, const imaging_texture *source,
                                   const imaging_repair *repair, bool *speckled);

/* The same for imaging_pull() of what the `known` waves leave. Only its slow columns are read. */
imaging_amplitudes imaging_measure_flat_areas(imaging *gpu, const imaging_texture *source,
                                              const imaging_waves *known);

/* Improves the frequencies of the steady peaks. A peak that proves to be one or two steady waves
 * becomes those, unless the waves are known to be `distorted`. */
void imaging_resolve(imaging *gpu, const imaging_texture *source, bool distorted,
                     imaging_peaks *peaks);
