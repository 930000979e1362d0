/* All that the window holds, and what can be asked of it. The files in ui/ show and change this
 * state; app.c and jobs.c act on it; window.c runs them in turn. */
#pragma once

#include "document.h"
#include "gpu/butterflies.h"
#include "gpu/paint.h"
#include "gpu/pipeline.h"
#include "options.h"
#include "state/editor.h"
#include "state/input.h"
#include "state/listing.h"
#include "state/readout.h"
#include "ui/ui.h"

enum { VIEW_PATH_BYTES = 4096, VIEW_MESSAGE_BYTES = 1024 };
enum { VIEW_ALL_LOOKUP = 30 }; /* A switch stage beyond any axis's last. */

/* Work that may take long. It runs between frames, once a frame has announced it. */
typedef enum view_job {
    JOB_NONE,
    JOB_OPEN,        /* Reads `path`. */
    JOB_ADOPT,       /* Makes `arriving` the document, */
    JOB_ADOPT_EDITS, /* and keeps the filter. */
    JOB_SAVE_RESULT, /* Writes `path`. */
    JOB_SAVE_RECIPE,
    JOB_DESCREEN,
    JOB_RESTART, /* Follows a change of page or engine. */
    JOB_BALANCE,
    JOB_QUIT,
} view_job;

typedef enum view_dialog {
    DIALOG_NONE,
    DIALOG_OPEN,
    DIALOG_SAVE_RESULT,
    DIALOG_SAVE_RECIPE,
    DIALOG_REPLACE,
    DIALOG_UNSAVED,
    DIALOG_ERROR,
    DIALOG_KEYS,
} view_dialog;

typedef enum view_tab { TAB_FILTER, TAB_DISPLAY, TAB_ENGINE } view_tab;

/* How things are shown. None of it changes the result. */
typedef struct view_display {
    imaging_view spectrum;
    bool grey, stretch;
    double veil; /* The opacity of the mask. */
    paint_comparison comparison;
    double split;         /* A fraction of the pane's width. */
    double amplification; /* Of what was removed. */
    bool stepping;        /* The panes show the butterfly stages, */
    int stage;            /* after this many. */
    view_tab tab;
    view_camera picture_camera, spectrum_camera, stage_camera, lookup_camera;
    bool enlarged; /* One pane fills the window. Only the spectrum keeps the sidebar. */
    view_pane enlarged_pane;
} view_display;

typedef enum view_drag { DRAG_NONE, DRAG_CLICK, DRAG_PAN, DRAG_EDIT, DRAG_SPLIT } view_drag;

/* The panes as the last frame left them. */
typedef struct view_panes {
    view_rect rect[PANE_COUNT];    /* Of no width when hidden. */
    view_rect content[PANE_COUNT]; /* What the whole picture or spectrum covers. */
    bool hovering;
    view_pane current; /* The one that the pointer is over or dragging in. */
    view_drag drag;
    int button;
    view_point pressed_at;
    view_readout readout;
    bool has_butterfly;      /* The pointer is on an output of a stage: */
    view_point butterfly[3]; /* that and its two sources, as fractions of the content. */
} view_panes;

typedef struct view_dialogs {
    view_dialog shown;
    view_dialog asking; /* The dialog whose file DIALOG_REPLACE asks about. */
    view_job held_back; /* What waits for unsaved work to be saved or discarded. */
    /* What is typed counts from the folder, unless it is absolute. Together they give the path. */
    char folder[VIEW_PATH_BYTES], typed[VIEW_PATH_BYTES], path[VIEW_PATH_BYTES];
    bool focus, one_page;
    bool original; /* The file to be replaced lacks texfft's mark. */
    view_listing listing;
    char error[VIEW_MESSAGE_BYTES];
} view_dialogs;

typedef struct view_app {
    const view_options *options;
    texfft_context *context;
    imaging_recipe start; /* From the flags. Each picture starts with it. */
    io_picture mask;      /* From --mask, or zeroed. */

    view_document document, arriving;
    view_editor editor;
    bool keep_filter; /* The next picture opens with this filter, instead of `start`. */
    double strength;  /* Of descreening. */
    bool fill_gaps;   /* Missing samples are filled in the result, instead of left missing. */
    view_place place, live_place; /* The one asked for, and the one in the pipeline. */
    view_range range;             /* Of the live place's channel. */
    imaging_desc engine;          /* As asked for. */
    view_pipeline pipeline;
    view_butterflies butterflies;
    view_painter painter;

    view_input input;
    view_point size;
    double scale;
    ui_outcome outcome; /* Of the last frame. */
    view_display display;
    view_panes panes;
    view_dialogs dialogs;
    char notice[VIEW_MESSAGE_BYTES];
    view_job job;
    bool failed; /* Some error has been reported. */
} view_app;

/* ---- app.c ---- */

/* Reads the recipe and the mask that the flags name. `app` starts zeroed. */
texfft_status app_configure(view_app *app, const view_options *options);

/* Opens the first picture. A bad file gives the sample and a message, unless `strict`. */
texfft_status app_start(view_app *app, texfft_context *context, bool strict);
void app_destroy(view_app *app);

/* Ends a step of the history, and follows a change of page or engine, once no control is held. */
void app_settle(view_app *app);

/* Whether the pipeline runs on the engine that is asked for. */
bool app_engine_is_live(const view_app *app);

/* Whether the result is the picture itself. */
bool app_is_unfiltered(const view_app *app);

/* Queues the GPU work that brings the textures up to date. */
void app_update(view_app *app);

/* Shows the library's message unless `status` is TEXFFT_OK, and returns whether it is. */
bool app_check(view_app *app, texfft_status status);

/* The flags' options. The window always opens a picture with gaps, so as to show them. */
io_read_options app_read_options(const view_app *app, io_warnings *warnings);

/* A line for --verbose, and a passing message in the window. */
void app_log(const view_app *app, const char *format, ...) TF_PRINTF(2);
void app_notify(view_app *app, const char *format, ...) TF_PRINTF(2);
void app_add_warnings(view_app *app, const io_warnings *warnings);

/* DIALOG_NONE closes the one shown, and gives up what was held back. */
void app_show(view_app *app, view_dialog dialog);

/* Starts a job that would lose unsaved work, or asks first. */
void app_leave_by(view_app *app, view_job job);

/* As from a dropped file. A name that ends in .json is a recipe. */
void app_open(view_app *app, const char *path);

/* Opens the picture before (-1) or after (1) this one in its folder. */
void app_open_neighbour(view_app *app, int direction);

/* Saves to the dialog's path, or asks first if that would replace a file. */
void app_save(view_app *app, view_dialog dialog, bool replace);

/* Takes the middle of the page for stepping through, unless that is done. */
texfft_status app_load_butterflies(view_app *app);

/* ---- jobs.c ---- */

/* For the notice while it runs, or null for one that needs none. */
const char *job_name(view_job job);

/* Runs the job that is waiting, which may leave another. */
void job_run(view_app *app);

/* Makes `arriving` the document, starting on `page`. On failure the old one stays as it was. */
texfft_status job_adopt(view_app *app, int page, bool keep_edits);
