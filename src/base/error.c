/* Keeps one error message for each thread. */
#include "base/error.h"

#include "base/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tf_set_error(const char *format, ...)
{
    tf_thread_data *thread = tf_this_thread();
    char next[sizeof thread->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy(thread->message, next, strlen(next) + 1);
}

const char *texfft_last_error(void)
{
    return tf_this_thread()->message;
}
