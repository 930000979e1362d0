/* The flags that several of texfft's commands take. */
#include "options.h"

const args_flag cli_batch_flags[] = {
    {"out-dir", CLI_OPTION(out_dir), ARGS_FOLDER, .placeholder = "DIR",
     .help = "Take many inputs, and write each result into DIR under its input's name"},
    {"jobs", CLI_OPTION(jobs), ARGS_INTEGER, .letter = 'j', .placeholder = "N", .least = 1,
     .most = 256, .help = "Threads that read and write files (default one for each core)"},
    {"replace", CLI_OPTION(replace), ARGS_SWITCH,
     .help = "Let a result replace its own input, if it holds all that the input did"},
    {"overwrite", CLI_OPTION(overwrite), ARGS_SWITCH,
     .help = "Let a result replace a picture that texfft did not write"},
    {0},
};

const args_flag cli_format_flags[] = {
    {"format", CLI_OPTION(format), ARGS_TEXT, .placeholder = "EXT",
     .help = "The extension of the files in --out-dir, such as png, jpg, tif or npy"},
    {0},
};

static const args_choice norms[] = {
    {"backward", TEXFFT_NORM_BACKWARD},
    {"ortho", TEXFFT_NORM_ORTHO},
    {"forward", TEXFFT_NORM_FORWARD},
    {"none", TEXFFT_NORM_NONE},
    {0},
};

static const args_choice precisions[] = {{"single", TEXFFT_SINGLE}, {"double", TEXFFT_DOUBLE}, {0}};

const args_flag cli_transform_flags[] = {
    {"real", CLI_OPTION(real), ARGS_SWITCH,
     .help = "The signal is real, and its spectrum keeps n/2+1 values along the last of the axes"},
    {"axes", CLI_OPTION(axes), ARGS_INTEGERS, .placeholder = "A,B,...", .least = -IO_MAX_RANK,
     .most = IO_MAX_RANK - 1,
     .help = "The axes to transform; negative ones count from the end (default the last two)"},
    {"norm", CLI_OPTION(norm), ARGS_CHOICE, .choices = norms, .preset = "backward",
     .help = "The direction that is scaled by 1/N, as in NumPy"},
    {"shift", CLI_OPTION(shift), ARGS_SWITCH,
     .help = "The spectrum has zero frequency at its centre; the halved axis of --real stays"},
    {"precision", CLI_OPTION(precision), ARGS_CHOICE, .choices = precisions,
     .help = "Double needs the compute engine (default double for a file of doubles or wide "
             "integers, where the "
             "engine has it)"},
    {"switch-stage", CLI_OPTION(switch_stage), ARGS_INTEGERS, .placeholder = "X,Y", .most = 63,
     .help = "Run the classic radix-2 fragment schedule, which changes from the lookup to the "
             "interpolated method at these stages: 0 to log2 of each length"},
    {0},
};

bool cli_check_transform_flags(const cli_options *options, args_result *result)
{
    const int engine = options->shared.engine.choice;
    const bool classic = options->switch_stage.given;
    if (classic && engine == TEXFFT_ENGINE_COMPUTE)
        return args_fail(result, "--switch-stage runs on the fragment engine, not on compute");
    if (options->precision.choice == TEXFFT_DOUBLE && (classic || engine == TEXFFT_ENGINE_FRAGMENT))
        return args_fail(result, "--precision double needs the compute engine, so not %s",
                         classic ? "--switch-stage" : "--engine fragment");
    const args_value *axes = &options->axes;
    for (int i = 0; i < axes->count; i++)
        for (int j = 0; j < i; j++)
            if (axes->list[i] == axes->list[j])
                return args_fail(result, "--axes names axis %d twice", axes->list[i]);
    return true;
}

const char *cli_format_extension(const cli_options *options)
{
    const char *text = options->format.text;
    return text && text[0] == '.' ? text + 1 : text;
}
