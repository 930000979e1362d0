/* What the tools do to the recipe. It works in frequencies, and knows no screen and no OpenGL. */
#pragma once

#include "state/history.h"

#define EDITOR_LEAST_RADIUS 0.0005
#define EDITOR_MOST_RADIUS 0.2
#define EDITOR_LEAST_CUTOFF 0.0005
#define EDITOR_MOST_CUTOFF 0.71 /* Just past the corner of the spectrum. */

typedef enum editor_tool { TOOL_NOTCH, TOOL_BRUSH, TOOL_ERASER } editor_tool;

/* A bit for each kind of pass in use. */
typedef enum editor_band { BAND_ALL, BAND_LOW, BAND_HIGH, BAND_BETWEEN } editor_band;

typedef enum editor_part { PART_NONE, PART_NOTCH, PART_RIM, PART_RING, PART_STROKE } editor_part;

/* Something that the pointer can hold. */
typedef struct editor_grip {
    editor_part part;
    size_t index; /* Of the notch or the pass. */
    double side;  /* -1 on a notch's mirror image, else 1. */
} editor_grip;

typedef struct view_editor {
    view_history history;
    editor_tool tool;
    double notch_radius, brush_radius; /* Of the next notch and the next stroke. */
    bool has_selection;
    size_t selection; /* A notch. */
    editor_grip held;
    imaging_point last; /* Where the pointer was when it last changed what it holds. */
    bool moved;         /* It has left the place where it was pressed. */
} view_editor;

/* Starts again from a recipe, with tools that suit a picture whose shorter side is `side`. */
texfft_status editor_reset(view_editor *editor, const imaging_recipe *start, size_t side);
void editor_suit(view_editor *editor, size_t side); /* The tools alone. */
void editor_free(view_editor *editor);

/* What a press would take hold of. Here and below, `reach` is the distance that counts as near. */
editor_grip editor_grip_at(const view_editor *editor, imaging_point at, double reach);

/* One gesture. After pressing, `held` says what it took, if anything. */
texfft_status editor_press(view_editor *editor, imaging_point at, double reach);
texfft_status editor_drag(view_editor *editor, imaging_point at, double reach);
void editor_release(view_editor *editor);

/* Ends the gesture and takes back what it did, or else deselects. */
texfft_status editor_cancel(view_editor *editor);

texfft_status editor_undo(view_editor *editor);
texfft_status editor_redo(view_editor *editor);

/* Adds a notch and selects it. Where one already lies, it is only selected. */
texfft_status editor_place_notch(view_editor *editor, imaging_point at);

/* The selected notch, or null. */
imaging_notch *editor_selected(view_editor *editor);
void editor_remove_selected(view_editor *editor);

/* The radius of the brush, or of the selected notch, or of the next notch. */
double editor_radius(view_editor *editor);
void editor_set_radius(view_editor *editor, double radius);

/* The passes that act everywhere. Those that stay keep their settings, and a new one leaves a band
 * open beside them. */
editor_band editor_get_band(const view_editor *editor);
texfft_status editor_set_band(view_editor *editor, editor_band band);

/* Adds what descreening found, in place of what it found before and has not been edited since. */
texfft_status editor_add_found(view_editor *editor, const imaging_recipe *found);

/* Screens, bands and lines are followed across the picture. These take them out, or make the
 * screens' filters act on all of it. */
void editor_remove_patterns(view_editor *editor);
void editor_filter_everywhere(view_editor *editor);

/* Replaces the whole recipe, as a step that can be undone. */
texfft_status editor_replace(view_editor *editor, const imaging_recipe *recipe);
