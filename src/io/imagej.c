/* ImageJ's description is lines of `key=value`. */
#include "io/imagej.h"

#include "base/text.h"
#include "io/format.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

/* Not the display range or a calibration of the values, which a new depth would make wrong. */
static const char *const kept_keys[] = {
    "images=", "unit=",   "yunit=",      "zunit=",   "spacing=", "finterval=",
    "tunit=",  "fps=",    "xorigin=",    "yorigin=", "zorigin=", "channels=",
    "slices=", "frames=", "hyperstack=", "mode=",
};

static bool is_kept(const char *line)
{
    for (size_t i = 0; i < TF_COUNT(kept_keys); i++)
        if (strncmp(line, kept_keys[i], strlen(kept_keys[i])) == 0)
            return true;
    return false;
}

texfft_status io_keep_imagej(io_picture *picture, const char *description, io_warnings *warnings)
{
    if (!description || strncmp(description, "ImageJ=", 7) != 0)
        return TEXFFT_OK;
    /* ImageJ gives a stack beyond 4 GB one directory, and counts the pages here. */
    const char *count = strstr(description, "\nimages=");
    if (count && strtoull(count + 8, NULL, 10) > picture->pages) {
        io_warn(warnings, "its ImageJ description counts more pages than the %zu that it lists",
                picture->pages);
        return TEXFFT_OK;
    }
    tf_text kept = {0};
    size_t lines = 0;
    for (const char *line = description; *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        if (line == description || is_kept(line)) {
            tf_text_append(&kept, line, length);
            tf_text_add(&kept, "\n");
            lines += strncmp(line, "images=", 7) != 0;
        }
        line += length;
    }
    texfft_status status = kept.failed ? TF_OUT_OF_MEMORY() : TEXFFT_OK;
    if (status == TEXFFT_OK && lines > 1)
        status = io_blob_set(&picture->metadata.blocks[IO_IMAGEJ], kept.data, kept.length + 1);
    tf_text_free(&kept);
    return status;
}
