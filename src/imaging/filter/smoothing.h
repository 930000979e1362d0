/* A recipe's last step, which evens out ripples and keeps edges. */
#pragma once

#include "imaging/channels.h"

/* imaging_each_channel(), with what `filter` returns smoothed. */
void imaging_each_channel_smoothed(imaging *gpu, const imaging_texture *source,
                                   imaging_response response, imaging_smoothing smoothing,
                                   imaging_channel_filter *filter, void *user,
                                   const imaging_texture *result);

/* How far away the pixels lie that a smoothed one depends on. */
size_t imaging_smoothing_reach(imaging_smoothing smoothing);
