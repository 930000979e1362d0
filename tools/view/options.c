/* The window's own flags, beside those that it shares with `texfft filter`. */
#include "options.h"

#include "common/arguments/program.h"
#include "common/arguments/recipe.h"
#include "common/arguments/value.h"
#include "gpu/paint.h"
#include "imaging/spectrum/spectrum.h"

#define OPTION(field) offsetof(view_options, field)

enum { MOST_SIDE = 16384 };

static const args_choice shows[] = {
    {"magnitude", IMAGING_SHOW_MAGNITUDE}, {"power", IMAGING_SHOW_POWER},
    {"phase", IMAGING_SHOW_PHASE},         {"real", IMAGING_SHOW_REAL},
    {"imag", IMAGING_SHOW_IMAG},           {0},
};

static const args_choice windows[] = {{"none", IMAGING_WINDOW_NONE},
                                      {"hann", IMAGING_WINDOW_HANN},
                                      {"periodic", IMAGING_WINDOW_PERIODIC},
                                      {0}};

static const args_choice comparisons[] = {
    {"result", PAINT_AFTER}, {"split", PAINT_SPLIT}, {"removed", PAINT_REMOVED}, {0}};

static const args_flag view_flags[] = {
    {"descreen", OPTION(descreen), ARGS_SWITCH, .help = "Start by descreening the picture"},
    {"show", OPTION(show), ARGS_CHOICE, .choices = shows, .preset = "magnitude",
     .help = "What the spectrum's pane shows"},
    {"window", OPTION(window), ARGS_CHOICE, .choices = windows, .preset = "periodic",
     .help = "How the shown spectrum treats the picture's borders; it does not affect the filter"},
    {"compare", OPTION(compare), ARGS_CHOICE, .choices = comparisons, .preset = "result",
     .help = "What the result's pane shows"},
    {"page", OPTION(page), ARGS_INTEGER, .placeholder = "N", .least = 1, .most = 1e9, .preset = "1",
     .help = "The page of a stack to start on, from 1"},
    {"switch-stage", OPTION(switch_stage), ARGS_INTEGERS, .placeholder = "X,Y", .most = 30,
     .help = "Use the fragment engine's radix-2 schedule, with these switch stages"},
    {"stage", OPTION(stage), ARGS_INTEGER, .placeholder = "N", .least = 1, .most = 20,
     .help = "Start in the butterfly view, after N stages"},
    {"size", OPTION(size), ARGS_TEXT, .placeholder = "WxH", .help = "The window's size in pixels"},
    {"scale", OPTION(scale), ARGS_NUMBER, .placeholder = "X", .least = 0.5, .most = 4,
     .help = "The size of text and controls, from 0.5 to 4; by default the screen's own"},
    {"screenshot", OPTION(screenshot), ARGS_FILE, .placeholder = "FILE.png",
     .help = "Draw one finished frame into a file, and exit"},
    {"overwrite", OPTION(overwrite), ARGS_SWITCH,
     .help = "Let the screenshot replace a picture that texfft did not write"},
    {0},
};

const args_syntax view_syntax = {
    .program = "texfft-view",
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "Edit a picture's spectrum, and see the result live",
    .description = "FILE is a picture, a stack or a k-space .npy file. Without one a sample opens. "
                   "The flags of 'texfft filter' give the starting state. In the window, F1 lists "
                   "the keys.",
    .examples = "texfft-view scan.tif\n"
                "texfft-view photo.jpg --lowpass 8px --compare split\n"
                "texfft-view scan.tif --descreen --screenshot window.png",
    .groups = {view_flags, args_filter_flags, args_edge_flags, args_read_flags, args_write_flags,
               args_common_flags},
};

static bool check(void *values, args_result *result)
{
    view_options *options = values;
    if (options->shared.device.number != 0)
        return args_fail(result,
                         "--device can only be 0, since a window runs on its display's GPU");
    if (options->size.given &&
        (!args_read_size(options->size.text, &options->width, &options->height) ||
         options->width > MOST_SIDE || options->height > MOST_SIDE))
        return args_fail(result, "--size takes a size such as 1280x800, up to %d a side, not '%s'",
                         MOST_SIDE, options->size.text);
    if (!args_check_read_flags(&options->shared, result))
        return false;
    if (options->switch_stage.given && options->switch_stage.count != 2)
        return args_fail(result, "--switch-stage takes two stages, as X,Y");
    if (options->switch_stage.given && options->shared.engine.choice == TEXFFT_ENGINE_COMPUTE)
        return args_fail(result, "--switch-stage belongs to the fragment engine");
    if (options->screenshot.given && io_check_format(options->screenshot.text, NULL) != TEXFFT_OK)
        return args_fail(result, "%s", texfft_last_error());
    options->path = result->operand_count > 0 ? result->operands[0] : NULL;
    return true;
}

bool options_read(view_options *options, int argc, char **argv, int *status)
{
    return args_read_program(&view_syntax, argc, argv, options, check, status);
}
