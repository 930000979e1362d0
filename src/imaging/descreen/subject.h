/* What lies beneath a pattern tells whether it was laid over a picture or is the picture's subject.
 * Knows no OpenGL. */
#pragma once

#include "imaging/descreen/cut.h"

/* At this strength or less, a pattern that may be the subject is kept. At the second or more, one
 * that seems to be the subject is removed all the same. */
#define IMAGING_CAUTIOUS 0.5
#define IMAGING_FORCEFUL 3

/* The tones that remain when a pattern is averaged out. */
typedef struct imaging_ground {
    double tone;  /* The median. */
    double depth; /* The pattern's median RMS value. */
    double even;  /* The part of the picture that is one tone under a gentle light. */
    bool paper;   /* Nothing is much lighter than that tone. */
    bool marked;  /* That tone shows between marks, all over the picture. */
    bool lit;     /* The pattern's strength is in proportion to the tone, as on a lit surface. */
    bool smooth;  /* The tones have no edges and no detail. */
} imaging_ground;

imaging_ground imaging_look_beneath(imaging *gpu, imaging_raster grey, double period);

/* Whether there is no picture beneath: only light and shade, or paper with a few marks. */
bool imaging_is_bare(imaging_ground ground);

/* Whether a wave is a row of wide bars that hide the scene, which shows between them. */
bool imaging_hides_scene(imaging_raster grey, imaging_point wave);

/* Whether a lattice has solid ink at one place in its cell and bare paper at another, and varies
 * only between them. Square dots leave bars as a mesh does, but a mesh varies most in its gaps. */
bool imaging_has_solid_dots(imaging_raster grey, imaging_point first, imaging_point second);

/* Low for flat areas with a few edges, as scenes are. Ripples of about this period raise it. */
double imaging_roughness(imaging_raster grey, double period);

/* Whether what was taken from `before` was visible, and lay over all of it. */
bool imaging_was_overlay(imaging *gpu, imaging_raster before, imaging_raster after, double period,
                         double strength);
