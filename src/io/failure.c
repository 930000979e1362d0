/* How this layer words its errors and warnings. */
#include "io/failure.h"

#include "base/system.h"
#include "math/integer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void io_set_system_error(const char *what, int error)
{
    /* strerror() may share its buffer between threads, and strerror_r() has two signatures. */
    static tf_mutex lock = TF_MUTEX_INIT;
    tf_lock(&lock);
    const char *cause = strerror(error);
    tf_set_error("%s: %c%s", what, tolower((unsigned char)cause[0]), cause + 1);
    tf_unlock(&lock);
}

void io_warn(io_warnings *warnings, const char *format, ...)
{
    if (!warnings || warnings->count >= (int)TF_COUNT(warnings->sentence))
        return;
    char *sentence = warnings->sentence[warnings->count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof *warnings->sentence, format, arguments);
    va_end(arguments);
    for (int i = 0; i < warnings->count; i++)
        if (strcmp(warnings->sentence[i], sentence) == 0)
            return;
    warnings->count++;
}
