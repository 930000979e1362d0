/* The programs' stopwatch. */
#pragma once

#include "base/system.h"

/* Seconds on a clock that never goes back. */
static inline double common_seconds(void)
{
    return tf_seconds();
}
