/* Fourier work on whole pictures: one function for each command. Pixels go to the GPU and come back
 * at their own depth, and stay there in between. docs/imaging.md explains the methods.
 *
 * Every function needs its OpenGL context current, leaves that context's state as it found it, and
 * on failure names the cause in texfft_last_error(). Opacity is premultiplied while filtering. */
#pragma once

#include "imaging/filter/recipe.h"
#include "imaging/picture.h"
#include "imaging/spectrum/spectrum.h"

/* Keeps programs, plans and textures from one picture to the next. Use one for a whole batch. */
typedef struct imaging imaging;

/* Zero is the default in every field. */
typedef struct imaging_desc {
    texfft_engine engine; /* Of the transforms, and of every pass between them. */
    /* A radix-2 schedule means the fragment engine. It is used for transforms whose lengths are
     * powers of two; others keep the fast schedule. */
    texfft_schedule schedule;
    int switch_stage[2]; /* Along y, then x. Stages beyond an axis's last mean all lookup. */
    /* The GPU memory that one piece of work may take, in bytes. A larger picture goes in tiles. By
     * default it is half of what is free, and at most 8 GiB. */
    size_t memory;
} imaging_desc;

/* `desc` may be null. Destroy it before the context; destroying accepts null. */
texfft_status imaging_create(imaging **gpu, texfft_context *context, const imaging_desc *desc);
void imaging_destroy(imaging *gpu);

/* Told now and then what part of a long call is done, from 0 to 1. If it returns false, the call
 * fails with TEXFFT_ERROR_INVALID and leaves its result undefined. It must not use `gpu`. */
typedef bool imaging_progress(void *user, double done);

/* For all later calls. Null means none. */
void imaging_set_progress(imaging *gpu, imaging_progress *progress, void *user);

/* An upper bound on the GPU memory of the textures and plans that it keeps between calls. */
size_t imaging_kept_bytes(const imaging *gpu);

/* Never TEXFFT_ENGINE_AUTO. */
texfft_engine imaging_engine(const imaging *gpu);

/* For people: the plans that the last call used, in lines. Valid until the next call. */
const char *imaging_describe(imaging *gpu);

/* Tunes one plan that these functions use, and gives its seconds before and after. The context's
 * cache keeps the choice. Filtering with a mirrored edge uses DCT2 and DCT3, descreening and
 * spectra the two real transforms, kernels the real convolution at a size with their margin, and
 * MRI the complex inverse. */
texfft_status imaging_tune(imaging *gpu, texfft_kind kind, size_t width, size_t height,
                           double *before, double *after);

/* `mask` may be null. It is a centred picture of gains, of any size, that spans all frequencies. */
texfft_status imaging_filter(imaging *gpu, const imaging_picture *source,
                             const imaging_recipe *recipe, const imaging_picture *mask,
                             const imaging_picture *result);

/* What descreening found. With no peaks the recipe is empty. */
typedef struct imaging_findings {
    size_t peaks;            /* A peak and its mirror image count once, as do bands and lines. */
    imaging_point strongest; /* Its frequency. */
    bool halftone;           /* A picture is made of the pattern, so a low-pass was added. */
    size_t screens, bands, lines;
    bool grain;         /* Specks with no pattern were smoothed. They count as one peak. */
    bool doubtful;      /* What was removed may have been part of the subject. */
    imaging_point kept; /* The frequency of a pattern that was left as the subject, or zero. */
} imaging_findings;

enum { IMAGING_FINDINGS_TEXT = 256 };

/* The findings for people, in a line that starts in lower case. `strength` is what goes before a
 * value to name that setting, such as "--strength ". */
void imaging_findings_text(const imaging_findings *findings, const char *strength,
                           char text[IMAGING_FINDINGS_TEXT]);

/* Finds periodic patterns and overwrites *recipe with what removes them; imaging_filter() then does
 * so, and with an empty recipe returns the very same pixels. `strength` is above zero, and 1 by
 * default: more finds fainter peaks and cuts wider. `findings` may be null. A screen's filter acts
 * only where the screen lies, unless imaging_recipe_everywhere() follows. */
texfft_status imaging_descreen(imaging *gpu, const imaging_picture *source, double strength,
                               imaging_recipe *recipe, imaging_findings *findings);

/* The result has one channel and any size: the source's, or a square to keep rings round. Either
 * `result` or `profile` may be null. */
texfft_status imaging_spectrum(imaging *gpu, const imaging_picture *source,
                               const imaging_view *view, const imaging_picture *result,
                               imaging_profile *profile);

/* `kspace` is [coil][row][column] of complex floats, centred, with the result's rows and columns.
 * The result has one channel. */
texfft_status imaging_mri(imaging *gpu, const float *kspace, size_t coils,
                          const imaging_picture *result);
