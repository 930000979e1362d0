/* The one pattern that fills a picture, or a piece of one, found in its whole spectrum. */
#pragma once

#include "imaging/channels.h"
#include "imaging/descreen/cut.h"

/* What a pattern is, before its recipe joins the page's. */
typedef struct imaging_pattern {
    imaging_recipe recipe; /* The caller frees it. It acts everywhere. */
    imaging_findings findings;
    imaging_screen screen; /* Its waves, if it is a halftone. */
    bool dither;           /* That is an ordered dither. */
    bool settled;          /* Nothing else needs to be looked for. */
    bool steady;           /* It is made of waves that keep their frequency. */
    double finest;         /* The highest frequency of a visible peak, removed or not. */
} imaging_pattern;

/* What is known of a piece from its surroundings. */
typedef enum imaging_setting {
    IMAGING_WHOLE,    /* It has none. */
    IMAGING_ON_PAPER, /* So a regular pattern of dots is a print, even with no picture in it. */
    IMAGING_LARGE,    /* It is much of the picture. */
    IMAGING_IN_SCENE, /* So only clear evidence makes it a print. */
} imaging_setting;

/* A picture or a piece of one, on the host and on the GPU. */
typedef struct imaging_sheet {
    const imaging_picture *picture;
    imaging_texture texture; /* The caller gives it back. */
    bool starry;             /* The texture is the picture without its outliers. */
} imaging_sheet;

/* The picture fits the GPU. */
imaging_sheet imaging_upload_sheet(imaging *gpu, const imaging_picture *picture);

/* On paper, `dots` is the frequency of a lattice that was seen there. */
imaging_pattern imaging_find_pattern(imaging *gpu, const imaging_sheet *sheet, double strength,
                                     imaging_setting setting, double dots);
