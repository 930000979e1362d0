/* The figures shown for the place under the pointer. */
#pragma once

#include "base/error.h"
#include "imaging/filter/session.h"

enum { READOUT_FIELDS = 5 };

/* Start from {0}. */
typedef struct view_readout {
    int count;
    struct {
        const char *name;
        char value[96];
    } field[READOUT_FIELDS];
} view_readout;

/* `name` must outlive the readout. */
void readout_add(view_readout *readout, const char *name, const char *format, ...) TF_PRINTF(3);

/* A bin's place, frequency, period, angle and value. The first three read as the flags take them,
 * and the angle turns from +fx towards +fy. */
void readout_add_bin(view_readout *readout, imaging_bin bin, imaging_show show);
