/* Formats the figures under the pointer. */
#include "state/readout.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void readout_add(view_readout *readout, const char *name, const char *format, ...)
{
    if (readout->count == READOUT_FIELDS)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(readout->field[readout->count].value, sizeof readout->field[0].value, format,
              arguments);
    va_end(arguments);
    readout->field[readout->count++].name = name;
}

void readout_add_values(view_readout *readout, const char *name, const double *values, size_t count,
                        double span)
{
    char text[sizeof readout->field[0].value] = "";
    for (size_t i = 0, length = 0; i < count && length < sizeof text; i++) {
        const char *comma = i ? ", " : "";
        const double whole_digits = fmin(ceil(log10(fabs(values[i]) + 1)), 10);
        const double digits = fmax(5 + ceil(log10(fmax(fabs(values[i]) / span, 1))), whole_digits);
        length += (size_t)(isfinite(values[i])
                               ? snprintf(text + length, sizeof text - length, "%s%.*g", comma,
                                          (int)fmin(digits, 15), values[i])
                               : snprintf(text + length, sizeof text - length, "%smissing", comma));
    }
    readout_add(readout, name, "%s", text);
}

void readout_name_patterns(const imaging_patterns *patterns, char *text, size_t capacity)
{
    static const char *const names[][2] = {
        {"screen", "screens"}, {"band", "bands"}, {"set of lines", "sets of lines"}};
    const size_t counts[] = {patterns->screen_count, patterns->band_count, patterns->line_count};
    text[0] = '\0';
    for (size_t i = 0, length = 0; i < 3 && length < capacity; i++)
        if (counts[i] > 0)
            length += (size_t)snprintf(text + length, capacity - length, "%s%zu %s",
                                       length ? ", " : "", counts[i], names[i][counts[i] > 1]);
}

static double degrees(double y, double x)
{
    return atan2(y, x) * 180 / M_PI;
}

void readout_add_bin(view_readout *readout, imaging_bin bin, imaging_show show)
{
    const double frequency = hypot(bin.fx, bin.fy), magnitude = hypot(bin.real, bin.imag);
    readout_add(readout, "fx,fy", "%.4f,%.4f", bin.fx, bin.fy);
    readout_add(readout, "frequency", "%.4f cycles/px", frequency);
    if (frequency > 0) {
        readout_add(readout, "period", "%.2fpx", 1 / frequency);
        readout_add(readout, "angle", "%.1f°", degrees(bin.fy, bin.fx));
    }
    switch (show) {
    case IMAGING_SHOW_MAGNITUDE:
        readout_add(readout, "magnitude", "%.4g", magnitude);
        break;
    case IMAGING_SHOW_POWER:
        readout_add(readout, "power", "%.4g", magnitude * magnitude);
        break;
    case IMAGING_SHOW_PHASE:
        readout_add(readout, "phase", "%.1f°", degrees(bin.imag, bin.real));
        break;
    case IMAGING_SHOW_REAL:
        readout_add(readout, "real", "%.4g", bin.real);
        break;
    case IMAGING_SHOW_IMAG:
        readout_add(readout, "imaginary", "%.4g", bin.imag);
        break;
    }
}
