/* texfft: Fourier work on picture and array files, with no window. */
#include "base/text.h"
#include "batch/batch.h"
#include "common/arguments/help.h"
#include "common/print.h"
#include "io/output.h"

#include <errno.h>
#include <string.h>

static void print_overview(FILE *stream)
{
    fputs("Usage: texfft COMMAND FILES... [flags]\n\n"
          "Fourier transforms and filters for pictures and arrays, on the GPU.\n\nCommands:\n",
          stream);
    for (const cli_command *const *command = cli_commands; *command; command++)
        fprintf(stream, "  %-12s%s\n", (*command)->syntax.name, (*command)->syntax.summary);
    fputs("\nExamples:\n"
          "  texfft descreen scan.png clean.png\n"
          "  texfft filter *.jpg --out-dir soft --lowpass 12px\n\n"
          "'texfft COMMAND --help' lists a command's flags.\n",
          stream);
}

static cli_exit refuse(const cli_call *call, const char *error)
{
    common_print_line(stderr, "texfft: %s", error);
    if (call->command)
        fprintf(stderr, "See 'texfft %s --help'.\n", call->command->syntax.name);
    else
        fputs("See 'texfft --help'.\n", stderr);
    return CLI_WRONG_CALL;
}

static cli_exit run(const cli_call *call)
{
    cli_session session = cli_session_for(call);
    cli_exit outcome = CLI_SUCCESS;
    if (call->command->task) {
        outcome = cli_run_batch(&session);
    } else if (call->command->run(&session) != TEXFFT_OK) {
        cli_error("%s", texfft_last_error());
        outcome = CLI_FAILURE;
    }
    common_gpu_close(&session.gpu);
    return outcome;
}

/* The words as a shell would need them. */
static void quote_line(tf_text *line, size_t count, char *const *words)
{
    for (size_t i = 0; i < count; i++) {
        const bool plain = *words[i] && !strpbrk(words[i], " \t\n'\"\\$`*?[]{}()<>|&;#~!");
        tf_text_printf(line, "%s%s", i ? " " : "", plain ? "" : "'");
        for (const char *at = words[i]; *at; at++)
            tf_text_append(line, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
        tf_text_add(line, plain ? "" : "'");
    }
}

static cli_exit dispatch(size_t count, char **words, const char *line)
{
    if (count == 0) {
        print_overview(stderr);
        return CLI_WRONG_CALL;
    }
    cli_call call;
    args_result result;
    switch (cli_parse(count, words, &call, &result)) {
    case ARGS_RUN:
        call.line = line;
        return run(&call);
    case ARGS_HELP:
        if (call.command)
            args_print_help(stdout, &call.command->syntax);
        else
            print_overview(stdout);
        return CLI_SUCCESS;
    case ARGS_VERSION:
        printf("texfft %s\n", texfft_version());
        return CLI_SUCCESS;
    default:
        return refuse(&call, result.error);
    }
}

int main(int argc, char **argv)
{
    io_clean_up_on_signals();
    const size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    tf_text line = {0};
    quote_line(&line, count, argv + 1);
    const cli_exit outcome = dispatch(count, argv + 1, line.failed ? NULL : line.data);
    tf_text_free(&line);

    /* A result that never arrived is a failure, as when standard output is a full disk. */
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_error("standard output: %s", strerror(errno));
        return CLI_FAILURE;
    }
    return (int)outcome;
}
