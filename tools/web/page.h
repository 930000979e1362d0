/* What the page's scripts ask of its C half, which is the window's editor over a live session.
 *
 * Places on the spectrum are frequencies, and `reach` is the distance there that counts as near. A
 * string stays valid until the next call. Null is a failure, as a status is. */
#pragma once

#include "gpu/paint.h"
#include "gpu/pipeline.h"
#include "state/editor.h"

#include <emscripten.h>

typedef struct web_page {
    texfft_context *context;
    imaging_picture picture; /* It owns the data. */
    view_editor editor;
    view_pipeline pipeline;
    view_painter painter;
    tf_text answer;
} web_page;

extern web_page page;

/* Returns `answer`, or null if memory ran out for it. */
const char *page_answer(void);

/* ---- page.c: the picture, and its panes ---- */

/* Attaches to the current context. Stop when that is lost; starting again brings the picture back.
 */
EMSCRIPTEN_KEEPALIVE texfft_status page_start(void);
EMSCRIPTEN_KEEPALIVE void page_stop(void);

/* Takes over 8-bit RGBA pixels from malloc(), and removes the filter as a step that can be undone.
 * On failure the old picture stays. */
EMSCRIPTEN_KEEPALIVE texfft_status page_open(uint8_t *pixels, size_t width, size_t height,
                                             bool is_sample);

/* Draws a pane into the canvas's lower left corner. Lengths are in its pixels. */
EMSCRIPTEN_KEEPALIVE texfft_status page_paint(view_pane pane, int width, int height, double x,
                                              double y, double across, double down,
                                              paint_comparison comparison, double split);

/* The frequency and period of a bin, for people. */
EMSCRIPTEN_KEEPALIVE const char *page_readout(double fx, double fy);

/* The result as a PNG file, for the caller to free. Its size follows from page_png_bytes(). */
EMSCRIPTEN_KEEPALIVE uint8_t *page_png(void);
EMSCRIPTEN_KEEPALIVE int page_png_bytes(void);

/* ---- edits.c: the filter ---- */

/* The recipe's file, and JSON that holds it with the state of the editor. */
EMSCRIPTEN_KEEPALIVE const char *page_recipe(void);
EMSCRIPTEN_KEEPALIVE const char *page_state(void);
EMSCRIPTEN_KEEPALIVE texfft_status page_mark_saved(void);

/* What a press would take hold of. */
EMSCRIPTEN_KEEPALIVE editor_part page_part_at(double fx, double fy, double reach);

/* A gesture. Cancelling takes back what it did. */
EMSCRIPTEN_KEEPALIVE texfft_status page_press(double fx, double fy, double reach);
EMSCRIPTEN_KEEPALIVE texfft_status page_drag(double fx, double fy, double reach);
EMSCRIPTEN_KEEPALIVE texfft_status page_cancel(void);

/* Puts a notch on the highest peak within reach, or with no reach on that very spot. */
EMSCRIPTEN_KEEPALIVE texfft_status page_place_notch(double fx, double fy, double reach);
EMSCRIPTEN_KEEPALIVE texfft_status page_remove_notch(void);
EMSCRIPTEN_KEEPALIVE texfft_status page_clear(void);

EMSCRIPTEN_KEEPALIVE texfft_status page_set_tool(editor_tool tool);
EMSCRIPTEN_KEEPALIVE texfft_status page_set_radius(double radius);
EMSCRIPTEN_KEEPALIVE texfft_status page_set_band(editor_band band);
EMSCRIPTEN_KEEPALIVE texfft_status page_set_cutoff(size_t pass, double cutoff);
EMSCRIPTEN_KEEPALIVE texfft_status page_set_stripes(imaging_direction direction, bool remove);

/* Adds what descreening finds, and says what that was. */
EMSCRIPTEN_KEEPALIVE const char *page_descreen(double strength);
EMSCRIPTEN_KEEPALIVE texfft_status page_remove_patterns(void);
EMSCRIPTEN_KEEPALIVE texfft_status page_filter_everywhere(void);

/* Ends any gesture, and makes one step of all the changes since the last. */
EMSCRIPTEN_KEEPALIVE texfft_status page_commit(void);
EMSCRIPTEN_KEEPALIVE texfft_status page_undo(void);
EMSCRIPTEN_KEEPALIVE texfft_status page_redo(void);
