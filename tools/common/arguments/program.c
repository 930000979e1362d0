/* Answers --help, --version and a wrong call in the same way for every program. */
#include "common/arguments/program.h"

#include "common/arguments/help.h"
#include "common/print.h"

bool args_read_program(const args_syntax *syntax, int argc, char **argv, void *values,
                       args_check *check, int *exit_status)
{
    args_result result = {0};
    *exit_status = 0;
    switch (args_parse(syntax, argc > 0 ? (size_t)argc - 1 : 0, argv + 1, values, &result)) {
    case ARGS_HELP:
        args_print_help(stdout, syntax);
        return false;
    case ARGS_VERSION:
        printf("%s %s\n", syntax->program, texfft_version());
        return false;
    case ARGS_RUN:
        if (!check || check(values, &result))
            return true;
        break;
    case ARGS_WRONG:
        break;
    }
    common_print_line(stderr, "%s: %s", syntax->program, result.error);
    *exit_status = ARGS_EXIT_WRONG_CALL;
    return false;
}
