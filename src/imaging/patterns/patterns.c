/* Lines and bands are taken from each colour by itself, and screens from all together. */
#include "imaging/patterns/patterns.h"

#include "imaging/patterns/bands.h"
#include "imaging/patterns/lines.h"
#include "imaging/patterns/screens.h"

#include <math.h>
#include <stdlib.h>

typedef struct job {
    imaging_texture opaque; /* The source, with its opacity as one more channel. */
    int colours;
    const imaging_patterns *patterns;
} job;

static imaging_filtered clean_channel(imaging *gpu, void *user, int channel)
{
    const job *work = user;
    const imaging_patterns *patterns = work->patterns;
    imaging_plane plane = imaging_load_plain(gpu, &work->opaque, channel);
    if (channel < work->colours && patterns->line_count > 0) {
        const imaging_raster raster = {plane.size, imaging_read(gpu, plane)};
        if (raster.values)
            imaging_erase_lines(gpu, raster, patterns->lines, patterns->line_count);
        imaging_replace(gpu, &plane,
                        imaging_take_filled(gpu, TEXFFT_R32F, plane.size, raster.values));
        free(raster.values);
    }
    for (size_t i = 0; channel < work->colours && i < patterns->band_count; i++)
        imaging_replace(gpu, &plane, imaging_subtract_band(gpu, plane, patterns->bands[i]));
    return (imaging_filtered){.plane = plane};
}

imaging_texture imaging_remove_patterns(imaging *gpu, const imaging_texture *source,
                                        const imaging_recipe *recipe)
{
    const imaging_patterns *patterns = &recipe->patterns;
    const bool overlaid = patterns->line_count > 0 || patterns->band_count > 0;
    imaging_texture cleaned = *source;
    if (overlaid) {
        job work = {*source, imaging_texture_colours(source), patterns};
        work.opaque.alpha = false;
        cleaned = imaging_floats_like(gpu, source);
        imaging_each_channel(gpu, &work.opaque, IMAGING_AVERAGES, clean_channel, &work, &cleaned);
    }
    if (patterns->screen_count == 0)
        return cleaned;
    const imaging_texture result = imaging_remove_screens(gpu, &cleaned, recipe);
    if (overlaid)
        imaging_give_texture(gpu, &cleaned);
    return result;
}

size_t imaging_patterns_reach(const imaging_recipe *recipe)
{
    const imaging_patterns *patterns = &recipe->patterns;
    double screens = 0, bands = 0;
    for (size_t i = 0; i < patterns->screen_count; i++)
        screens = fmax(screens, imaging_screen_reach(&patterns->screens[i]));
    for (size_t i = 0; i < patterns->band_count; i++)
        bands = fmax(bands, imaging_band_reach(patterns->bands[i]));
    return (size_t)ceil(screens + bands) + patterns->line_count * 2 * IMAGING_WIDEST_LINE;
}
