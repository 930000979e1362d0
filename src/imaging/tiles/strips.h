/* Transforms of a picture that stays on the host. A two-dimensional transform is one of each row
 * and then one of each column, so the GPU needs only a strip of lines at a time. */
#pragma once

#include "imaging/gpu.h"

typedef struct imaging_sheet {
    size_t width, height; /* Of the real picture. */
    bool spectrum;        /* Its rows have room for half of a complex spectrum. */
    size_t strip_rows, strip_columns;
    size_t stride, rows; /* Floats in a row, and rows, with what fills the last strips. */
    float *values;       /* The caller frees them. Zeroed at first, and null after a failure. */
} imaging_sheet;

imaging_sheet imaging_sheet_create(imaging *gpu, size_t width, size_t height, bool spectrum);

/* In place, and unscaled. A sheet with a spectrum takes the two real transforms, and any other a
 * cosine or sine transform. */
void imaging_sheet_transform(imaging *gpu, const imaging_sheet *sheet, texfft_kind kind);
