/* Finds the command that a line names, and gives each operand its role. */
#include "command.h"

#include "batch/task.h"
#include "common/arguments/nearest.h"

#include <string.h>

const cli_command *const cli_commands[] = {
    &cli_descreen, &cli_filter, &cli_spectrum, &cli_convolve, &cli_deconvolve,
    &cli_register, &cli_mri,    &cli_fft,      &cli_ifft,     &cli_peak,
    &cli_info,     &cli_tune,   NULL,
};

static bool find_command(const char *word, cli_call *call, args_result *result)
{
    args_nearest nearest = args_nearest_to(word, strlen(word));
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp(word, (*command)->syntax.name) == 0) {
            call->command = *command;
            return true;
        }
        args_consider(&nearest, (*command)->syntax.name);
    }
    args_consider(&nearest, "help");
    if (nearest.best)
        return args_fail(result, "there is no command '%.80s'; did you mean %s?", word,
                         nearest.best);
    if (word[0] == '-')
        return args_fail(result, "a command comes before any flag, such as '%.80s'", word);
    return args_fail(result, "there is no command '%.80s'", word);
}

/* Another command's flag is no slip of the finger, so a flag that looks like it would mislead. */
static void name_owner(const cli_call *call, args_result *result)
{
    const char *word = result->unknown_flag;
    for (const cli_command *const *command = cli_commands; word && *command; command++)
        if (args_find_flag(&(*command)->syntax, word)) {
            args_fail(result, "%s has no flag '%.80s', though %s has", call->command->syntax.name,
                      word, (*command)->syntax.name);
            return;
        }
}

static bool assign_operands(cli_call *call, args_result *result)
{
    const args_syntax *syntax = &call->command->syntax;
    const cli_task *task = call->command->task;
    call->inputs = result->operands;
    call->input_count = result->operand_count;
    if (!task)
        return true;

    const bool batch = call->options.out_dir.given;
    const size_t batch_least = task->operands == CLI_IN_OUT ? 1 : 2;
    /* A report can be all that is wanted. */
    if (call->options.radial.given && !batch && result->operand_count == 1)
        return true;
    if (!args_count_operands(syntax, batch ? batch_least : syntax->least_operands,
                             batch ? SIZE_MAX : syntax->most_operands, result))
        return false;
    if (task->operands == CLI_COMPANION_IN) {
        call->companion = *call->inputs++;
        call->input_count--;
        call->output = call->options.output.text;
    } else if (!batch) {
        call->output = call->inputs[--call->input_count];
    }
    if (task->operands == CLI_IN_COMPANION_OUT)
        call->companion = call->inputs[--call->input_count];
    return true;
}

static bool check_outputs(const cli_call *call, args_result *result)
{
    const cli_options *options = &call->options;
    if (options->output.given && options->out_dir.given)
        return args_fail(result, "give --output or --out-dir, not both");
    if (options->format.given && !options->out_dir.given)
        return args_fail(result, "--format goes with --out-dir; an output's own extension "
                                 "already names its format");
    if (call->input_count > 1 && (options->radial.given || options->save_recipe.given))
        return args_fail(result, "--%s writes one file, so it takes one input",
                         options->radial.given ? "radial" : "save-recipe");

    if (call->output && *call->output && call->output[strlen(call->output) - 1] == '/')
        return args_fail(result, "an output is a file; for a folder, write --out-dir %.200s",
                         call->output);

    char pattern[48];
    const char *path = call->output;
    if (options->format.given) {
        snprintf(pattern, sizeof pattern, "*.%.40s", cli_format_extension(options));
        if (strpbrk(pattern + 2, "./"))
            return args_fail(result, "--format takes an extension such as png, not '%.80s'",
                             options->format.text);
        path = pattern;
    }
    const io_write_options write = args_write_options(&options->shared, NULL);
    return !path || io_check_format(path, &write) == TEXFFT_OK ||
           args_fail(result, "%s", texfft_last_error());
}

static bool check_call(const cli_call *call, args_result *result)
{
    if (call->options.shared.verbose.given && call->options.shared.quiet.given)
        return args_fail(result, "give --verbose or --quiet, not both");
    return args_check_read_flags(&call->options.shared, result) &&
           (!call->command->check || call->command->check(call, result)) &&
           check_outputs(call, result);
}

args_outcome cli_parse(size_t count, char **words, cli_call *call, args_result *result)
{
    *call = (cli_call){0};
    *result = (args_result){0};
    if (count == 0) {
        args_fail(result, "a command is needed");
        return ARGS_WRONG;
    }
    if (strcmp(words[0], "--version") == 0)
        return ARGS_VERSION;
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
        strcmp(words[0], "help") == 0)
        return count == 1 || find_command(words[1], call, result) ? ARGS_HELP : ARGS_WRONG;
    if (!find_command(words[0], call, result))
        return ARGS_WRONG;

    const args_outcome outcome =
        args_parse(&call->command->syntax, count - 1, words + 1, &call->options, result);
    name_owner(call, result);
    if (outcome != ARGS_RUN)
        return outcome;
    return assign_operands(call, result) && check_call(call, result) ? ARGS_RUN : ARGS_WRONG;
}
