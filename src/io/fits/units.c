/* Shares a FITS file's other units between a picture and its results. */
#include "io/fits/units.h"

#include <stdlib.h>

texfft_status io_fits_units_create(io_fits_units **units, const io_input *file, size_t before,
                                   size_t after, size_t end)
{
    io_fits_units *made = malloc(sizeof *made);
    if (!made)
        return TF_OUT_OF_MEMORY();
    *made = (io_fits_units){.references = 1, .before = before, .after = after, .end = end};
    const texfft_status status = io_input_duplicate(&made->file, file);
    if (status == TEXFFT_OK)
        *units = made;
    else
        free(made);
    return status;
}

void io_fits_units_retain(io_fits_units *units)
{
    if (units)
        atomic_fetch_add(&units->references, 1);
}

void io_fits_units_release(io_fits_units *units)
{
    if (!units || atomic_fetch_sub(&units->references, 1) > 1)
        return;
    io_input_close(&units->file);
    free(units);
}
