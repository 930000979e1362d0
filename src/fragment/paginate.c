/* Chooses the shape of the working textures.
 *
 * Every plane of a pass starts on a new page, and each of its pages takes a draw. Large pages thus
 * waste memory under a high radix, and small ones need many draws. */
#include "fragment/schedule.h"

enum { MOST_DIVISIONS = 64, NEGLIGIBLE_TEXELS = 1 << 13, MOST_WASTED_TEXELS = 1 << 20 };

/* Counts the layers that the passes need with these pages, and returns the larger count. */
static size_t count_layers(const tf_schedule *schedule, tf_pages pages, size_t layers[2])
{
    layers[0] = layers[1] = 0;
    for (int index = 0; index + 1 < schedule->count; index++) {
        const tf_fragment_pass *pass = &schedule->passes[index];
        const int plane_pages = tf_page_count(pages, (size_t)pass->count);
        layers[index % 2] = tf_max(layers[index % 2], (size_t)pass->planes * (size_t)plane_pages);
    }
    return tf_max(layers[0], layers[1]);
}

static bool within_limits(tf_pages pages, size_t layers, tf_fragment_limits limits)
{
    return layers <= (size_t)limits.layers && layers * (size_t)pages.height <= TF_MOST_ROWS &&
           layers * tf_page_texels(pages) <= INT32_MAX;
}

bool tf_schedule_paginate(tf_schedule *schedule, int width_log2, tf_fragment_limits limits)
{
    size_t largest = 1;
    for (int index = 0; index + 1 < schedule->count; index++)
        largest = tf_max(largest, (size_t)schedule->passes[index].target.count);
    while ((largest >> width_log2) > TF_MOST_ROWS / 2)
        width_log2++;

    /* Take the largest pages that waste little enough, or else those that waste least. */
    const size_t acceptable = largest + tf_min(largest / 4 + NEGLIGIBLE_TEXELS, MOST_WASTED_TEXELS);
    size_t least = SIZE_MAX;
    for (size_t divisions = 1; divisions <= MOST_DIVISIONS && least > acceptable; divisions++) {
        const tf_pages pages = tf_pages_fit(tf_ceil_div(largest, divisions), width_log2, limits);
        size_t layers[2];
        const size_t most = count_layers(schedule, pages, layers);
        if (within_limits(pages, most, limits) && most * tf_page_texels(pages) < least) {
            least = most * tf_page_texels(pages);
            schedule->pages = pages;
            schedule->layers[0] = (int)layers[0];
            schedule->layers[1] = (int)layers[1];
        }
    }
    if (least == SIZE_MAX)
        return false;

    for (int index = 0; index < schedule->count; index++) {
        tf_fragment_pass *pass = &schedule->passes[index];
        for (int slot = 0; slot < TF_PASS_TABLES; slot++)
            if (!within_limits(pass->tables[slot].pages, (size_t)pass->tables[slot].layers, limits))
                return false;
        if (index == 0)
            continue;
        const tf_fragment_pass *previous = pass - 1;
        const int span = tf_pass_pages(schedule, previous) * (int)tf_page_texels(schedule->pages);
        pass->plane_length = previous->count;
        pass->plane_gap = span - previous->count;
    }
    return true;
}
