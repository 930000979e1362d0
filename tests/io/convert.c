/* Converts files with the io layer alone, for the Python tests. Each line of the input is a job:
 * tab-separated IN, OUT and options. Each gets one line of JSON in reply. */
#include "common/print.h"
#include "io/io.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>

typedef struct job {
    const char *in, *out;
    bool as_array, as_float;
    io_read_options read;
    io_write_options write;
} job;

static void set_option(job *work, const char *option)
{
    const char *equals = strchr(option, '=');
    const double value = equals ? strtod(equals + 1, NULL) : 0;
    work->as_array |= strcmp(option, "array") == 0;
    work->as_float |= strcmp(option, "float") == 0;
    work->read.rgb |= strcmp(option, "rgb") == 0;
    work->read.keep_doubles |= strcmp(option, "keep_doubles") == 0;
    if (strcmp(option, "double") == 0)
        work->read.precision = TEXFFT_DOUBLE;
    if (strncmp(option, "fill", 4) == 0) {
        work->read.fill_nan = true;
        work->read.has_fill_value = equals;
        work->read.fill_value = value;
    }
    if (strncmp(option, "max_pixels", 10) == 0)
        work->read.max_pixels = (size_t)value;
    if (strncmp(option, "depth", 5) == 0)
        work->write.depth = (int)value;
}

static texfft_status convert(const job *work)
{
    io_array array = {0};
    io_picture picture = {0};
    texfft_status status = work->as_array ? io_array_read(&array, work->in, &work->read)
                                          : io_picture_read(&picture, work->in, &work->read);
    if (status == TEXFFT_OK && work->as_float) /* As a filter's result is. */
        status = io_picture_convert(&picture, IO_FLOAT32);
    if (status == TEXFFT_OK)
        status = work->as_array ? io_array_write(&array, work->out, &work->write)
                                : io_picture_write(&picture, work->out, &work->write);
    io_array_free(&array);
    io_picture_free(&picture);
    return status;
}

int main(void)
{
    io_clean_up_on_signals();
    for (char line[8192]; fgets(line, sizeof line, stdin);) {
        io_warnings warnings = {0};
        job work = {.read.warnings = &warnings, .write.warnings = &warnings};
        work.in = strtok(line, "\t\n");
        work.out = strtok(NULL, "\t\n");
        for (const char *option; (option = strtok(NULL, "\t\n"));)
            set_option(&work, option);

        fputs("[", stdout);
        common_print_json(stdout, convert(&work) == TEXFFT_OK ? "" : texfft_last_error());
        for (int i = 0; i < warnings.count; i++) {
            fputs(", ", stdout);
            common_print_json(stdout, warnings.sentence[i]);
        }
        puts("]");
        fflush(stdout);
    }
    return 0;
}
