/* Draws each pane into a texture of its own, and again only when what it shows has changed. */
#pragma once

#include "gl/device.h"
#include "imaging/values.h"
#include "state/geometry.h"

/* Each is a file in shaders/view, which says what a request's fields mean to it. */
typedef enum paint_kind {
    PAINT_PICTURE,
    PAINT_SPECTRUM,
    PAINT_STAGE,
    PAINT_LOOKUP,
    PAINT_KINDS,
} paint_kind;

typedef enum paint_comparison { PAINT_AFTER, PAINT_SPLIT, PAINT_REMOVED } paint_comparison;
typedef enum paint_palette { PAINT_GLOW, PAINT_GREY, PAINT_DIVERGING, PAINT_CYCLIC } paint_palette;

/* From a texture's samples to levels, where black is 0 and white is 1. */
typedef struct paint_levels {
    GLfloat gain[4], bias[4];
} paint_levels;

#define PAINT_AS_IT_IS ((paint_levels){.gain = {1, 1, 1, 1}})

/* For a texture in these units, with the values that are to be black and white. */
paint_levels paint_levels_of(const imaging_units *units, double black, double white);

/* Requests are compared by their bytes, so all fields are of one size and leave no padding. */
typedef struct paint_request {
    paint_kind kind;
    GLuint first, second, third;
    unsigned revision; /* Must change when the textures' contents do. */
    GLint size[2];     /* Of the pane. */
    GLfloat place[4];
    GLint mode, palette, channels[2];
    GLfloat value[4];
    paint_levels levels[2]; /* Of the first texture and the second. */
} paint_request;

typedef struct view_painter {
    tf_device *device;
    GLuint programs[PAINT_KINDS], framebuffer;
    struct {
        GLuint texture;
        GLint size[2];
        uint64_t painted; /* The hash of the request that it shows. */
    } pane[PANE_COUNT];
} view_painter;

void painter_create(view_painter *painter, texfft_context *context);

/* Accepts a zeroed painter. */
void painter_destroy(view_painter *painter);

/* Sets a request's size and place, from the pane and its content on the screen. */
void paint_place(paint_request *request, view_rect pane, view_rect content);

/* Sets *changed if it had to draw. */
texfft_status painter_paint(view_painter *painter, view_pane pane, const paint_request *request,
                            bool *changed);

/* Copies a painted pane, upright, into the lower left corner of the default framebuffer. */
void painter_present(const view_painter *painter, view_pane pane);

/* Reads one texel of any texture back from the GPU. */
void painter_read(const view_painter *painter, GLuint texture, int x, int y, float texel[4]);
