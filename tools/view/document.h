/* The open file: its pages as pictures, and their filtered copies on the way out. */
#pragma once

#include "common/page.h"
#include "imaging/imaging.h"
#include "io/io.h"
#include "state/plane.h"

typedef struct view_document {
    io_picture picture;
    char *path; /* Null for the sample. */
    /* Not zero for k-space. Its pages are then magnitudes: for each slice the coils combined, and
     * after that each coil, if there are several. */
    size_t coils;
    size_t missing; /* Samples that are NaN, over all pages. */
} view_document;

/* The ways to step through a file. Frames hold planes, such as the slices of one moment. */
typedef enum view_step { STEP_PLANE, STEP_FRAME, STEP_CHANNEL, STEP_COUNT } view_step;

/* An index along each. The channels of a colour picture start with all its colours together. */
typedef struct view_place {
    int index[STEP_COUNT];
} view_place;

/* Opens whatever `texfft filter` reads, or a complex .npy file as `texfft mri` does. A null path
 * gives the sample. On failure *document is zeroed. */
texfft_status document_open(view_document *document, texfft_context *context, const char *path,
                            const io_read_options *options);

/* Frees and zeroes it. */
void document_close(view_document *document);

/* The file's name without its folder. */
const char *document_name(const view_document *document);

int document_steps(const view_document *document, view_step step);

/* Such as "slice 2 of 9", "coil 3 of 8" or "green". */
void document_name_step(const view_document *document, view_step step, int index, char *text,
                        size_t capacity);

view_place document_place_of(const view_document *document, size_t page);
size_t document_page(const view_document *document, view_place place);
int document_channel(const view_document *document, view_place place); /* Or PLANE_ALL_COLOURS. */

/* As plane_copy() and plane_range(). */
texfft_status document_plane(const view_document *document, view_place place,
                             imaging_picture *plane);
view_range document_range(const view_document *document, view_place place);

typedef struct document_filter {
    texfft_context *context;
    texfft_engine engine;
    const imaging_recipe *recipe;
    const imaging_picture *mask; /* May be null. */
    size_t first_page, pages;
    bool fill_gaps;
} document_filter;

/* Filters and writes the pages by the same calls as `texfft filter`, and so with its pixels. The
 * open file itself is replaced only by a result that holds all that it did. */
texfft_status document_save(const view_document *document, const document_filter *filter,
                            const char *path, io_write_options options);
