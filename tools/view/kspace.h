/* A complex array as a document of magnitudes. */
#pragma once

#include "document.h"

/* The coils combined, and then each coil if there are several. */
size_t kspace_pages_per_slice(size_t coils);

/* Reads document->path as `texfft mri` does, and sets the picture and the coils. */
texfft_status kspace_open(view_document *document, texfft_context *context,
                          io_read_options options);
