/* The flags that several commands, and the window, have in common. */
#include "common/arguments/options.h"

#include <float.h>

static const args_choice engines[] = {
    {"auto", TEXFFT_ENGINE_AUTO},
    {"fragment", TEXFFT_ENGINE_FRAGMENT},
    {"compute", TEXFFT_ENGINE_COMPUTE},
    {0},
};

static const args_choice depths[] = {{"8", 8}, {"16", 16}, {"32", 32}, {0}};

const args_flag args_common_flags[] = {
    {"engine", ARGS_OPTION(engine), ARGS_CHOICE, .choices = engines, .preset = "auto",
     .help = "The FFT engine; auto is the faster one that the device has"},
    {"device", ARGS_OPTION(device), ARGS_INTEGER, .placeholder = "N", .most = 255, .preset = "0",
     .help = "The device, as 'texfft info' numbers them"},
    {"verbose", ARGS_OPTION(verbose), ARGS_SWITCH, .letter = 'v',
     .help = "Report the device, the plans and the timings"},
    {"quiet", ARGS_OPTION(quiet), ARGS_SWITCH, .letter = 'q',
     .help = "Print only results and errors"},
    {0},
};

const args_flag args_read_flags[] = {
    {"max-pixels", ARGS_OPTION(max_pixels), ARGS_INTEGER, .placeholder = "N", .least = 1,
     .most = 1e15, .preset = "1e9", .help = "Refuse a file with more pixels than this"},
    {"fill-nan", ARGS_OPTION(fill_nan), ARGS_SWITCH,
     .help = "Replace NaN and infinite samples by the mean of the others"},
    {"fill-value", ARGS_OPTION(fill_value), ARGS_NUMBER, .placeholder = "X", .least = -FLT_MAX,
     .most = FLT_MAX, .help = "Replace them by X instead"},
    {0},
};

const args_flag args_write_flags[] = {
    {"depth", ARGS_OPTION(depth), ARGS_CHOICE, .choices = depths,
     .help = "Bits in a written sample; 32 is floating-point"},
    {"quality", ARGS_OPTION(quality), ARGS_INTEGER, .placeholder = "N", .least = 1, .most = 100,
     .preset = "95", .help = "The quality of a written JPEG, 1 to 100"},
    {0},
};

io_read_options args_read_options(const args_options *options, io_warnings *warnings)
{
    return (io_read_options){
        .max_pixels = (size_t)options->max_pixels.number,
        .fill_nan = options->fill_nan.given || options->fill_value.given,
        .has_fill_value = options->fill_value.given,
        .fill_value = options->fill_value.number,
        .warnings = warnings,
    };
}

io_write_options args_write_options(const args_options *options, io_warnings *warnings)
{
    return (io_write_options){
        .depth = options->depth.choice,
        .quality = (int)options->quality.number,
        .warnings = warnings,
    };
}
