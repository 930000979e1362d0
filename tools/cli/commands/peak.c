/* texfft peak: the strongest frequency in a sampled signal. */
#include "arrays/rearrange.h"
#include "arrays/tone.h"
#include "arrays/transform.h"
#include "files.h"
#include "math/integer.h"

#include <string.h>

/* A constant, an amplitude, a phase and a frequency are four unknowns. */
enum { LEAST_SAMPLES = 4, MOST_PADDED = 1 << 24 };

static bool check(const cli_call *call, args_result *result)
{
    return call->options.dt.given ||
           args_fail(result, "peak needs --dt, the seconds between two samples");
}

static texfft_status check_signal(const io_array *array, const cli_signal *signal)
{
    if (cli_squeeze(&array->shape).rank > 1)
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "a signal has one dimension, but this has the shape %s",
                       cli_shape_text(&array->shape).text);
    if (signal->length < LEAST_SAMPLES)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "a frequency needs at least %d samples, not %zu",
                       LEAST_SAMPLES, signal->length);
    if (!cli_normalise_signal(signal))
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the signal is constant, so it has no peak");
    return TEXFFT_OK;
}

/* Padding to twice the length halves the bins, so that peaks between them keep their height. */
static size_t padded_length(size_t length)
{
    return length <= MOST_PADDED / 2 ? (size_t)1 << tf_log2_ceil(2 * length)
                                     : tf_next_smooth(length, 5);
}

static texfft_status transform(cli_session *session, const cli_signal *signal, io_array *spectrum)
{
    const io_shape shape = {1, {padded_length(signal->length)}};
    TF_TRY(io_array_create(spectrum, &(io_array){shape, .is_complex = signal->is_complex}));
    float *samples = memset(spectrum->data, 0, io_array_bytes(spectrum));
    for (size_t i = 0; i < signal->length * (signal->is_complex ? 2 : 1); i++)
        samples[i] = (float)signal->samples[i];

    TF_TRY(cli_open_gpu(session));
    cli_announce_device(session);
    cli_transformer transformer = {0};
    const texfft_status status =
        cli_transform(session, &transformer, spectrum, shape, &(cli_axes){.count = 1},
                      signal->is_complex ? TEXFFT_FORWARD : TEXFFT_REAL_TO_COMPLEX);
    cli_release_transformer(&transformer);
    return status;
}

static void print_hertz(double hertz)
{
    /* The # keeps trailing zeros, and also a point that no digit follows. */
    char text[32];
    const int length = snprintf(text, sizeof text, "%#.9g", hertz);
    cli_result("%.*s", length - (text[length - 1] == '.'), text);
}

static texfft_status run(cli_session *session)
{
    const char *path = session->call->inputs[0];
    io_array array, spectrum = {0};
    TF_TRY(cli_read_array(session, path, TEXFFT_DOUBLE, true, &array));
    const cli_signal signal = {array.data, io_shape_count(&array.shape), array.is_complex};
    texfft_status status = cli_about(path, check_signal(&array, &signal));
    if (status == TEXFFT_OK)
        status = transform(session, &signal, &spectrum);
    if (status == TEXFFT_OK) {
        const double tone =
            cli_strongest_tone(&signal, spectrum.data, padded_length(signal.length));
        cli_detail("bin %.3f of %zu", tone * (double)signal.length, signal.length);
        print_hertz(tone / session->options->dt.number);
    }
    io_array_free(&spectrum);
    io_array_free(&array);
    return status;
}

static const args_flag flags[] = {
    {"dt", CLI_OPTION(dt), ARGS_POSITIVE, .placeholder = "SECONDS", .most = 1e30,
     .help = "The time between two samples"},
    {0},
};

const cli_command cli_peak = {
    .syntax =
        {
            .program = "texfft",
            .name = "peak",
            .operands = "SIGNAL.npy --dt SECONDS",
            .least_operands = 1,
            .most_operands = 1,
            .summary = "Print the strongest frequency of a 1D signal, in Hz",
            .description = "The mean is ignored, and the answer lies between the bins of the "
                           "spectrum. A complex signal may have a negative frequency.",
            .examples = "texfft peak hum.npy --dt 50e-6",
            .groups = {flags, args_read_flags, args_common_flags},
        },
    .check = check,
    .run = run,
};
