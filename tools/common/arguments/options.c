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

static const args_choice meanings[] = {{"unit", IO_VALUES_UNIT}, {"counts", IO_VALUES_COUNTS}, {0}};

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
    {"values", ARGS_OPTION(values), ARGS_CHOICE, .choices = meanings,
     .help = "Whether integer samples stand for 0 to 1, as in a photograph, or for themselves "
             "(default by the kind of file)"},
    {"layout", ARGS_OPTION(layout), ARGS_TEXT, .placeholder = "AXES",
     .help = "Name the file's axes with letters of TZCYX, such as ZYX or YXC"},
    {"hdu", ARGS_OPTION(hdu), ARGS_TEXT, .placeholder = "N|NAME",
     .help = "The FITS unit to work on (default the first image); the others are copied"},
    {"fill-nan", ARGS_OPTION(fill_nan), ARGS_SWITCH,
     .help = "Fill NaN, infinite and no-data samples from their surroundings"},
    {"keep-nan", ARGS_OPTION(keep_nan), ARGS_SWITCH,
     .help = "Work around them, and leave them missing in the result"},
    {"fill-value", ARGS_OPTION(fill_value), ARGS_NUMBER, .placeholder = "X", .least = -FLT_MAX,
     .most = FLT_MAX, .help = "Replace them by X"},
    {"max-pixels", ARGS_OPTION(max_pixels), ARGS_INTEGER, .placeholder = "N", .least = 1,
     .most = 1e15, .preset = "1e9", .help = "Refuse a file with more pixels than this"},
    {0},
};

const args_flag args_write_flags[] = {
    {"depth", ARGS_OPTION(depth), ARGS_CHOICE, .choices = depths,
     .help = "Bits in a written sample; 32 is floating-point"},
    {"quality", ARGS_OPTION(quality), ARGS_INTEGER, .placeholder = "N", .least = 1, .most = 100,
     .preset = "95", .help = "The quality of a written JPEG, 1 to 100"},
    {0},
};

bool args_check_read_flags(const args_options *options, args_result *result)
{
    if (options->keep_nan.given && (options->fill_nan.given || options->fill_value.given))
        return args_fail(result, "give --keep-nan or --fill-%s, not both",
                         options->fill_nan.given ? "nan" : "value");
    return !options->layout.given || io_check_layout(options->layout.text) == TEXFFT_OK ||
           args_fail(result, "%s", texfft_last_error());
}

io_read_options args_weights_options(const args_options *options, io_warnings *warnings)
{
    const bool constant = options->fill_value.given;
    return (io_read_options){
        .max_pixels = (size_t)options->max_pixels.number,
        .keep_nan = !constant && (options->fill_nan.given || options->keep_nan.given),
        .fill_nan = constant,
        .fill_value = options->fill_value.number,
        .keep_doubles = true,
        .warnings = warnings,
    };
}

io_read_options args_read_options(const args_options *options, io_warnings *warnings)
{
    io_read_options read = args_weights_options(options, warnings);
    read.values = (io_values)options->values.choice;
    read.layout = options->layout.text;
    read.hdu = options->hdu.text;
    return read;
}

io_write_options args_write_options(const args_options *options, io_warnings *warnings)
{
    return (io_write_options){
        .depth = options->depth.choice,
        .quality = (int)options->quality.number,
        .values = (io_values)options->values.choice,
        .warnings = warnings,
    };
}
