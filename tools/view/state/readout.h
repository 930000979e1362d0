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

/* A pixel's channels, with the digits that it takes to resolve `span` on any pedestal. */
void readout_add_values(view_readout *readout, const char *name, const double *values, size_t count,
                        double span);

/* Such as "2 screens, 1 band". Empty if there are none. */
void readout_name_patterns(const imaging_patterns *patterns, char *text, size_t capacity);

/* A bin's place, frequency, period, angle and value. The first three read as the flags take them,
 * and the angle turns from +fx towards +fy. */
void readout_add_bin(view_readout *readout, imaging_bin bin, imaging_show show);
