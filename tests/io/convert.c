/* Converts files with the io layer alone, for the Python tests. Each line of the input is a job:
 * tab-separated IN, OUT and options. Each gets one line of JSON in reply. */
#include "common/print.h"
#include "io/format.h"
#include "io/io.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>

typedef struct job {
    const char *in, *out;
    bool as_array, as_float, unchanged, describe, original;
    double gain, offset, dy, dx; /* A stand-in for the work of a command. */
    io_read_options read;
    io_write_options write;
} job;

/* What follows `name=`, or the empty string after a bare `name`. Null for another option. */
static const char *value_of(const char *option, const char *name)
{
    const size_t length = strlen(name);
    if (strncmp(option, name, length) != 0 || (option[length] && option[length] != '='))
        return NULL;
    return option + length + (option[length] == '=');
}

static void set_option(job *work, const char *option)
{
    const struct {
        const char *name;
        bool *set;
        double *number;
        const char **text;
    } rows[] = {
        {"array", .set = &work->as_array},
        {"float", .set = &work->as_float},
        {"unchanged", .set = &work->unchanged},
        {"describe", .set = &work->describe},
        {"original", .set = &work->original},
        {"rgb", .set = &work->read.rgb},
        {"keep_doubles", .set = &work->read.keep_doubles},
        {"keep_nan", .set = &work->read.keep_nan},
        {"clip", .set = &work->write.clip},
        {"whole", .set = &work->write.whole},
        {"fill", .set = &work->read.fill_nan, .number = &work->read.fill_value},
        {"gain", .set = &work->as_float, .number = &work->gain},
        {"offset", .set = &work->as_float, .number = &work->offset},
        {"dy", .number = &work->dy},
        {"dx", .number = &work->dx},
        {"layout", .text = &work->read.layout},
        {"hdu", .text = &work->read.hdu},
        {"command", .text = &work->write.command},
    };
    const char *value = NULL;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (!(value = value_of(option, rows[i].name)))
            continue;
        if (rows[i].set)
            *rows[i].set = true;
        if (rows[i].number)
            *rows[i].number = strtod(value, NULL);
        if (rows[i].text)
            *rows[i].text = value;
    }
    if (value_of(option, "double"))
        work->read.precision = TEXFFT_DOUBLE;
    if ((value = value_of(option, "values")))
        work->read.values = work->write.values = *value == 'u' ? IO_VALUES_UNIT : IO_VALUES_COUNTS;
    if ((value = value_of(option, "max_pixels")))
        work->read.max_pixels = strtoul(value, NULL, 10);
    if ((value = value_of(option, "depth")))
        work->write.depth = (int)strtol(value, NULL, 10);
    if ((value = value_of(option, "classic_tiff_bytes")))
        work->write.classic_tiff_bytes = strtoul(value, NULL, 10);
}

/* The picture as the commands see it: its samples in memory's order, and a line of JSON. */
static texfft_status describe(io_picture *picture, const char *path)
{
    const io_metadata *metadata = &picture->metadata;
    const io_spacing spacing = io_pixel_spacing(metadata);
    TF_TRY(io_picture_convert(picture, IO_FLOAT64));
    io_output output;
    TF_TRY(io_output_open(&output, path));
    fprintf(output.stream,
            "{\"shape\": [%zu, %zu, %zu, %zu, %zu], \"axes\": \"%s\", \"measured\": %d, "
            "\"alpha\": %d, \"doubtful\": %d, \"spacing\": [%.17g, %.17g, %.17g, \"%s\"]}\n",
            picture->pages / io_slices(picture), io_slices(picture), picture->height,
            picture->width, picture->channels, metadata->axes.names, metadata->measured,
            picture->alpha, io_require_known_channels(picture) != TEXFFT_OK, spacing.x, spacing.y,
            spacing.z, spacing.unit);
    fwrite(picture->data, 1, io_picture_bytes(picture), output.stream);
    return io_output_commit(&output);
}

static texfft_status work_on(io_picture *picture, const job *work)
{
    if (work->describe)
        return describe(picture, work->out);
    if (work->unchanged)
        return io_picture_write_unchanged(picture, work->in, work->out, &work->write);
    if (work->as_float && picture->sample != IO_FLOAT64) /* As a filter's result is. */
        TF_TRY(io_picture_convert(picture, IO_FLOAT32));
    for (size_t i = 0; work->as_float && i < io_picture_samples(picture); i++)
        io_store(picture->data, picture->sample, i,
                 work->gain * io_load(picture->data, picture->sample, i) + work->offset);
    TF_TRY(io_page_moved(picture, 0, work->dy, work->dx));
    /* A result has a copy of the metadata, which must outlive the source. */
    io_metadata copy;
    TF_TRY(io_metadata_copy(&copy, &picture->metadata));
    io_metadata_free(&picture->metadata);
    picture->metadata = copy;
    return io_picture_write(picture, work->out, &work->write);
}

static texfft_status convert(const job *work)
{
    if (work->original)
        return io_file_is_original(work->in) ? TF_INVALID("an original") : TEXFFT_OK;
    io_array array = {0};
    io_picture picture = {0};
    texfft_status status = work->as_array ? io_array_read(&array, work->in, &work->read)
                                          : io_picture_read(&picture, work->in, &work->read);
    if (status == TEXFFT_OK)
        status = work->as_array ? io_array_write(&array, work->out, &work->write)
                                : work_on(&picture, work);
    io_array_free(&array);
    io_picture_free(&picture);
    return status;
}

int main(void)
{
    io_clean_up_on_signals();
    for (char line[8192]; fgets(line, sizeof line, stdin);) {
        io_warnings warnings = {0};
        job work = {.gain = 1, .read.warnings = &warnings, .write.warnings = &warnings};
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
