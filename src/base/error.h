/* The sentence behind texfft_last_error(), and the way a function reports failure. */
#pragma once

#include "texfft.h"

#if defined(__MINGW32__) && !defined(__clang__)
#define TF_PRINTF(format_index)                                                                    \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define TF_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define TF_PRINTF(format_index)
#endif

/* Sets this thread's message. The arguments may include texfft_last_error(), to add context. */
void tf_set_error(const char *format, ...) TF_PRINTF(1);

/* Sets the message and yields `status`. A macro, so that analysers see which status it is. */
#define TF_FAIL(status, ...) (tf_set_error(__VA_ARGS__), (status))

#define TF_INVALID(...) TF_FAIL(TEXFFT_ERROR_INVALID, __VA_ARGS__)
#define TF_UNSUPPORTED(...) TF_FAIL(TEXFFT_ERROR_UNSUPPORTED, __VA_ARGS__)
#define TF_OUT_OF_MEMORY() TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "host memory ran out")

/* Returns from the calling function when `call` fails. */
#define TF_TRY(call)                                                                               \
    do {                                                                                           \
        const texfft_status tried_ = (call);                                                       \
        if (tried_ != TEXFFT_OK)                                                                   \
            return tried_;                                                                         \
    } while (0)
