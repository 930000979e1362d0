/* A filter as plain data, independent of any picture's size, and its JSON form. Knows no OpenGL.
 *
 * Frequencies are in cycles per pixel, fx along a row and fy down the rows. All gains multiply, and
 * whatever is placed at (fx, fy) also acts at (-fx, -fy). docs/recipes.md has the formulas. */
#pragma once

#include "imaging/picture.h"

enum {
    IMAGING_RECIPE_VERSION = 2,
    IMAGING_MAX_PASSES = 8,
    IMAGING_MAX_ORDER = 100,
    IMAGING_MAX_NOTCHES = 4096,
    IMAGING_MAX_STEADY = 128,    /* Notches with `steady` set. */
    IMAGING_MAX_POINTS = 100000, /* In all strokes together. */
};

typedef enum imaging_pass_kind { IMAGING_LOWPASS, IMAGING_HIGHPASS } imaging_pass_kind;
typedef enum imaging_shape { IMAGING_BUTTERWORTH, IMAGING_GAUSSIAN, IMAGING_IDEAL } imaging_shape;

/* Named for how the stripes run in the picture. */
typedef enum imaging_direction { IMAGING_HORIZONTAL, IMAGING_VERTICAL } imaging_direction;

/* In each enumeration's order, and then null. */
extern const char *const imaging_pass_names[];
extern const char *const imaging_shape_names[];
extern const char *const imaging_direction_names[];

/* Sets of directions: a name's place has a bit for each. */
extern const char *const imaging_destripe_names[];

/* A low-pass and a high-pass together are a band-pass. */
typedef struct imaging_pass {
    imaging_pass_kind kind;
    double cutoff; /* Above zero. */
    imaging_shape shape;
    int order;  /* Of a Butterworth filter. Zero means 2. */
    int screen; /* It acts only where this screen lies, counted from 1. Zero means everywhere. */
} imaging_pass;

static inline int imaging_pass_order(const imaging_pass *pass)
{
    return pass->order ? pass->order : 2;
}

typedef struct imaging_point {
    double fx, fy;
} imaging_point;

typedef struct imaging_notch {
    double fx, fy; /* From -0.5 to 0.5. */
    double radius; /* The gain is 0 at the centre and one half here. */
    /* First fit a wave of exactly this frequency to the picture, and subtract it. That removes it
     * right up to the borders and touches almost nothing else, so the radius may then be zero.
     * Descreening sets it; clear it when the notch is moved. */
    bool steady;
    int screen; /* As for a pass. */
} imaging_notch;

/* A brush stroke blocks the frequencies along its path. An eraser takes back earlier strokes. */
typedef struct imaging_stroke {
    double radius; /* Half strength here; full strength within half of it, none beyond 1.5 times. */
    bool erase;
    size_t point_count;
    imaging_point *points;
} imaging_stroke;

/* Blocks an axis of the spectrum. */
typedef struct imaging_stripes {
    bool remove;
    double width; /* Half the width of the blocked band along the axis. Zero means the default. */
    double keep;  /* Slower changes across the stripes are kept. Zero means the default. */
} imaging_stripes;

/* With the defaults filled in. */
static inline imaging_stripes imaging_stripes_in_full(imaging_stripes stripes)
{
    stripes.width = stripes.width == 0 ? 0.001 : stripes.width;
    stripes.keep = stripes.keep == 0 ? 0.015 : stripes.keep;
    return stripes;
}

/* Evens out what the gains left of a pattern, and keeps edges. */
typedef struct imaging_smoothing {
    double level; /* Differences well below this are ripples. Zero means no smoothing. */
    int spacing;  /* Of the pixels compared. Zero means one. */
    bool steered; /* It then averages along edges, and restores contrast across them. */
} imaging_smoothing;

enum { IMAGING_MAX_SPACING = 1000 };

static inline int imaging_smoothing_spacing(imaging_smoothing smoothing)
{
    return smoothing.spacing ? smoothing.spacing : 1;
}

/* ---- Patterns that are looked for anew in each picture ----------------------------------------
 */

enum {
    IMAGING_MAX_SCREENS = 6,
    IMAGING_MAX_SCREEN_WAVES = 8,
    IMAGING_MAX_BANDS = 4,
    IMAGING_MAX_LINES = 4,
    IMAGING_WIDEST_LINE = 8,
    IMAGING_COARSEST_SCREEN = 256, /* Periods, in pixels. */
    IMAGING_GRAIN_PERIOD = 4,      /* That of the screen whose dots are as coarse as grain. */
    IMAGING_LONGEST_PERIOD = 16384,
    IMAGING_PATTERN_GRID = 32, /* They are followed on grids whose steps divide this. */
};

#define IMAGING_WIDEST_SPREAD 0.15

/* A halftone screen. It lies wherever its waves explain the picture's fine detail, and only there
 * do its smoothing and the passes and notches with its number act. */
typedef struct imaging_screen {
    size_t wave_count;
    imaging_point
        waves[IMAGING_MAX_SCREEN_WAVES]; /* Two for each ink of dots, and one for lines. */
    imaging_smoothing smoothing;
    /* Unless this is zero, the screen also lies wherever specks differ this much from the pixels
     * round them, and needs no waves. */
    double grain;
} imaging_screen;

/* A wave whose frequency changes from place to place, within `spread` of (fx, fy). */
typedef struct imaging_band {
    double fx, fy, spread;
    bool proportional; /* It multiplies the picture, and is not added to it. */
} imaging_band;

/* Thin parallel lines, one to each cycle of (fx, fy), that touch `width` pixels. */
typedef struct imaging_lines {
    double fx, fy, width;
} imaging_lines;

typedef struct imaging_patterns {
    size_t screen_count, band_count, line_count;
    imaging_screen screens[IMAGING_MAX_SCREENS];
    imaging_band bands[IMAGING_MAX_BANDS];
    imaging_lines lines[IMAGING_MAX_LINES];
} imaging_patterns;

/* ---- Recipes ----------------------------------------------------------------------------------
 */

/* {0} passes everything. Fields may be changed, and counts of passes and notches lowered, directly;
 * only the functions below may make a list longer. */
typedef struct imaging_recipe {
    imaging_edge edge;
    bool drop_mean;
    /* Samples of 0 or 1, or one 8-bit level from those, count as clipped: steady waves are fitted
     * through them, and what they hid is restored from their neighbours. */
    bool unclip;
    bool despeckle; /* Lone pixels far from their neighbours are replaced. */
    /* By imaging_direction: each row's or column's own offset or gain is measured and undone. */
    bool destripe[2];
    imaging_smoothing smoothing;
    size_t pass_count;
    imaging_pass passes[IMAGING_MAX_PASSES];
    imaging_stripes stripes[2]; /* By imaging_direction. */
    size_t notch_count;
    imaging_notch *notches;
    size_t stroke_count;
    imaging_stroke *strokes;
    imaging_patterns patterns;
} imaging_recipe;

static inline bool imaging_recipe_has_patterns(const imaging_recipe *recipe)
{
    const imaging_patterns *patterns = &recipe->patterns;
    return patterns->screen_count + patterns->band_count + patterns->line_count > 0;
}

static inline bool imaging_recipe_destripes(const imaging_recipe *recipe)
{
    return recipe->destripe[IMAGING_HORIZONTAL] || recipe->destripe[IMAGING_VERTICAL];
}

/* These refuse a value out of range with TEXFFT_ERROR_INVALID, and then change nothing. */
texfft_status imaging_recipe_add_pass(imaging_recipe *recipe, imaging_pass pass);
texfft_status imaging_recipe_add_notch(imaging_recipe *recipe, imaging_notch notch);
texfft_status imaging_recipe_add_stroke(imaging_recipe *recipe, double radius, bool erase,
                                        imaging_point first);
/* Continues the last stroke. */
texfft_status imaging_recipe_add_point(imaging_recipe *recipe, imaging_point point);

void imaging_recipe_remove_pass(imaging_recipe *recipe, size_t index);
void imaging_recipe_remove_notch(imaging_recipe *recipe, size_t index);
void imaging_recipe_clear_strokes(imaging_recipe *recipe);

/* Adds a screen, for which it takes over the passes, notches and smoothing of `filter`. */
texfft_status imaging_recipe_add_screen(imaging_recipe *recipe, const imaging_screen *screen,
                                        const imaging_recipe *filter);

/* Takes out the patterns, with the screens' passes and notches. */
void imaging_recipe_remove_patterns(imaging_recipe *recipe);

/* Makes the screens' filters act on the whole picture. Of their low-passes and smoothings, those of
 * the coarsest screen stay. */
void imaging_recipe_everywhere(imaging_recipe *recipe);

/* Overwrites *part, without freeing it, by a recipe with no patterns: one screen's filter, or for
 * screen zero what follows the patterns. On failure it is zeroed. */
texfft_status imaging_recipe_part(imaging_recipe *part, const imaging_recipe *recipe, int screen);

/* The first pass of that kind that acts everywhere, or null. */
imaging_pass *imaging_recipe_find_pass(imaging_recipe *recipe, imaging_pass_kind kind);

/* Adds all of `other`'s gains, and the flags that it sets. The edge mode stays. On failure nothing
 * changes.
 */
texfft_status imaging_recipe_merge(imaging_recipe *recipe, const imaging_recipe *other);

/* Overwrites *copy without freeing it. On failure it is zeroed. */
texfft_status imaging_recipe_copy(imaging_recipe *copy, const imaging_recipe *recipe);

bool imaging_recipe_equal(const imaging_recipe *a, const imaging_recipe *b);

/* Whether they remove the same patterns in the same way. */
bool imaging_recipe_same_patterns(const imaging_recipe *a, const imaging_recipe *b);

/* Whether it passes everything. */
bool imaging_recipe_is_empty(const imaging_recipe *recipe);

/* Whether a step compares samples with a threshold, so that the result depends on their scale. */
bool imaging_recipe_has_levels(const imaging_recipe *recipe);

/* Names the first value that is out of range. Filtering and writing call it themselves. */
texfft_status imaging_recipe_check(const imaging_recipe *recipe);

/* Frees and zeroes the recipe. Accepts null. */
void imaging_recipe_free(imaging_recipe *recipe);

/* Reads JSON from memory, overwriting *recipe without freeing it. On failure it is zeroed, and the
 * message names the key or the line, but no file. */
texfft_status imaging_recipe_parse(imaging_recipe *recipe, const void *bytes, size_t size);

/* The same from a file. The message reads "PATH: cause". */
texfft_status imaging_recipe_read(imaging_recipe *recipe, const char *path);

/* Makes zero-terminated JSON that parses to an equal recipe. The caller frees *text. */
texfft_status imaging_recipe_format(const imaging_recipe *recipe, char **text);
