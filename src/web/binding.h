/* What texfft.js calls. JavaScript passes only numbers and strings, so these stand in for the
 * public functions that take or fill a struct. A null result is a failure, as a status is. */
#pragma once

#include "texfft.h"

#include <emscripten.h>

EMSCRIPTEN_KEEPALIVE texfft_context *web_context_create(void);

/* Zeroed. The caller frees it. */
EMSCRIPTEN_KEEPALIVE texfft_plan_desc *web_desc_create(void);

/* Sets element `index` of a field, such as "size" or "input.format", to `word` if that is not
 * null, and otherwise to `number`. */
EMSCRIPTEN_KEEPALIVE texfft_status web_desc_set(texfft_plan_desc *desc, const char *key,
                                                size_t index, const char *word, double number);

EMSCRIPTEN_KEEPALIVE texfft_plan *web_plan_create(texfft_context *context,
                                                  const texfft_plan_desc *desc);
EMSCRIPTEN_KEEPALIVE const char *web_plan_description(const texfft_plan *plan);

typedef enum web_role { WEB_INPUT, WEB_OUTPUT, WEB_KERNEL } web_role;

/* The least size of an operand in an array or a buffer. */
EMSCRIPTEN_KEEPALIVE size_t web_plan_bytes(const texfft_plan *plan, web_role role);

/* Each operand is a pointer to its bytes in host memory, or the name of a buffer or a texture,
 * as the descriptor says. */
EMSCRIPTEN_KEEPALIVE texfft_status web_execute(texfft_plan *plan, const texfft_plan_desc *desc,
                                               void *input, void *output, void *kernel);
