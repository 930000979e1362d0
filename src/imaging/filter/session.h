/* One picture held on the GPU with its spectrum, so that an edit costs only a mask and an inverse.
 *
 * Textures belong to the session, have row 0 at the picture's top, and have no mipmaps. Ask for
 * their names after each call, since they may change. The rules of imaging.h apply. */
#pragma once

#include "imaging/imaging.h"
#include "imaging/values.h"

typedef struct imaging_session imaging_session;

/* Uploads the picture, and the mask of imaging_filter() unless it is null; neither is needed
 * afterwards. `desc` may be null. To change the engine or the picture, make a new session.
 * Destroying accepts null. */
texfft_status imaging_session_create(imaging_session **session, texfft_context *context,
                                     const imaging_desc *desc, const imaging_picture *picture,
                                     const imaging_picture *mask);
void imaging_session_destroy(imaging_session *session);

/* Queues the work that brings the result up to date. The forward transform
 * runs on the first call, and again only when the edge mode, the steady notches, `unclip`,
 * `despeckle`, `destripe` or the patterns change. `destripe` and lines make it read the picture
 * back. */
texfft_status imaging_session_apply(imaging_session *session, const imaging_recipe *recipe);

/* Both have the picture's size and depth, with its first four channels in red, green, blue and
 * alpha as they come: grey is red alone, and its opacity green. Opacity is not premultiplied. The
 * result is 0 until a recipe has been applied. */
unsigned imaging_session_picture(const imaging_session *session);
unsigned imaging_session_result(const imaging_session *session);

/* Those two hold working values, with the gaps filled. This says what they stand for. */
imaging_units imaging_session_units(const imaging_session *session, bool of_result);

/* Like the picture's texture, but above zero just where a sample is missing. 0 if none is. */
unsigned imaging_session_gaps(const imaging_session *session);

/* R32F of the picture's size, centred as an imaging_view: the levels of the picture's spectrum. It
 * is redrawn only when `view` changes, and transformed again only when its window does. */
texfft_status imaging_session_spectrum(imaging_session *session, const imaging_view *view,
                                       unsigned *texture);

/* The same for the gain of the recipe last applied, to draw over the spectrum. */
texfft_status imaging_session_gain(imaging_session *session, unsigned *texture);

/* In the spectrum last viewed: the bin nearest to a frequency, and the highest peak within `reach`
 * of it, placed between bins. Where no peak stands out, snapping returns `near` itself. Neither
 * touches the GPU. */
imaging_bin imaging_session_probe(const imaging_session *session, imaging_point at);
imaging_point imaging_session_snap(const imaging_session *session, imaging_point near,
                                   double reach);

/* As imaging_descreen(). */
texfft_status imaging_session_descreen(imaging_session *session, double strength,
                                       imaging_recipe *recipe, imaging_findings *findings);

/* GPU seconds, over all channels, of the last forward transform and of the last edit's two parts.
 */
typedef struct imaging_times {
    double forward, mask, inverse;
} imaging_times;

/* False, with the previous figures, while the GPU is still at work; with `wait`, it waits. */
bool imaging_session_times(imaging_session *session, bool wait, imaging_times *times);

/* As imaging_engine() and imaging_describe(). */
texfft_engine imaging_session_engine(const imaging_session *session);
const char *imaging_session_describe(imaging_session *session);
