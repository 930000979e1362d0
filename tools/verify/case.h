/* One thing to check, and its spelling as a line of words, such as
 *
 *     r2c 30x45 batch=2 in-place engine=compute in=buffer out=buffer shared-bytes=2048
 *
 * The line says everything, so it reruns the case exactly. texfft-verify(1) lists the words. */
#pragma once

#include "verify/layout.h"

typedef struct verify_case {
    texfft_plan_desc plan;
    texfft_limits limits; /* If any is set, or a flag, the case gets a context of its own. */
    unsigned context_flags;
    size_t seed;        /* Of the data. */
    bool atlas;         /* The input and the output are apart, but in one texture. */
    bool laws;          /* Also run the checks that need no reference. */
    bool decimal_comma; /* Plan under a locale that writes 0,5. */
} verify_case;

typedef struct verify_line {
    char text[1024];
} verify_line;

/* The kind and the size may stand anywhere in the line. The kind is "forward" unless given. */
texfft_status verify_case_parse(verify_case *test, const char *text);
verify_line verify_case_print(const verify_case *test);

/* "forward", "inverse", "r2c", "c2r", "convolve", "convolve-real", and "dct1" to "dst4". */
enum { VERIFY_KINDS = TEXFFT_DST4 + 1 };
extern const char *const verify_kind_names[];
/* "auto", "fragment" and "compute". */
extern const char *const verify_engine_names[];

bool verify_case_is_limited(const verify_case *test);

/* Whether a texture within the limits holds each texture operand. */
bool verify_textures_fit(const texfft_plan_desc *desc, verify_texture_limits limits);
