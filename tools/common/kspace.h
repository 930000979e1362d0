/* MRI k-space from an array, for `texfft mri` and the window. */
#pragma once

#include "io/array.h"

/* Makes an array that was read without a layout complex, with named axes in the order ([slices...,]
 * [C,] Y, X). `layout` may be null. It leaves out a last axis of real and imaginary parts. */
texfft_status common_arrange_kspace(io_array *array, const char *layout);

/* Of an arranged array. */
size_t common_kspace_coils(const io_array *kspace);
