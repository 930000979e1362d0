/* Keeps one error message for each thread. */
#include "base/error.h"

#include "base/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for a shader compiler's log and the numbered lines that it points at. */
enum { MESSAGE_BYTES = 8192 };

static TF_THREAD_LOCAL char message[MESSAGE_BYTES];

void tf_set_error(const char *format, ...)
{
    char next[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy(message, next, strlen(next) + 1);
}

const char *texfft_last_error(void)
{
    return message;
}
