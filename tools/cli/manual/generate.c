/* Fills the templates of texfft's man page and Bash completion from the table of commands. */
#include "command.h"
#include "common/arguments/manual.h"
#include "common/arguments/value.h"
#include "math/integer.h"

#include <stdio.h>

/* The groups that most commands take are described once. */
static const args_flag *const shared_groups[] = {
    args_write_flags, cli_batch_flags, cli_format_flags, args_read_flags, args_common_flags,
};

static bool is_shared(const args_flag *group)
{
    for (size_t i = 0; i < TF_COUNT(shared_groups); i++)
        if (group == shared_groups[i])
            return true;
    return false;
}

static void print_man_shared_flags(const args_syntax *program)
{
    (void)program;
    for (size_t i = 0; i < TF_COUNT(shared_groups); i++)
        args_print_man_flags(shared_groups[i]);
}

static void print_man_commands(const args_syntax *program)
{
    (void)program;
    for (const cli_command *const *command = cli_commands; *command; command++) {
        const args_syntax *syntax = &(*command)->syntax;
        printf(".SS \"texfft %s", syntax->name);
        args_print_roff(*syntax->operands ? " " : "", syntax->operands, "\"\n");
        args_print_roff("", syntax->summary, ".\n");
        if (syntax->description)
            args_print_roff("", syntax->description, "\n");
        if (syntax->batch_operands)
            args_print_roff("The batch form is \\fI", syntax->batch_operands, "\\fR.\n");
        for (const args_flag *const *group = syntax->groups; *group; group++)
            if (!is_shared(*group))
                args_print_man_flags(*group);
        args_print_roff(".PP\n.EX\n", syntax->examples, "\n.EE\n");
    }
}

static void print_bash_commands(const args_syntax *program)
{
    (void)program;
    for (const cli_command *const *command = cli_commands; *command; command++)
        printf("        %s\n", (*command)->syntax.name);
}

static void print_bash_flag(const args_flag *flag)
{
    char value[120];
    args_describe_value(flag, value, sizeof value);
    const char *takes = flag->type == ARGS_SWITCH   ? ""
                        : flag->type == ARGS_CHOICE ? value
                        : flag->type == ARGS_FILE   ? "<file>"
                        : flag->type == ARGS_FOLDER ? "<folder>"
                                                    : "<other>";
    printf("            '--%s=%s'\n", flag->name, takes);
    if (flag->letter)
        printf("            '-%c=%s'\n", flag->letter, takes);
}

static void print_bash_flags(const args_syntax *program)
{
    (void)program;
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("    %s)\n        flags=(\n", (*command)->syntax.name);
        for (const args_flag *const *group = (*command)->syntax.groups; *group; group++)
            for (const args_flag *flag = *group; flag->name; flag++)
                print_bash_flag(flag);
        puts("        )\n        ;;");
    }
}

int main(int argc, char **argv)
{
    static const args_marker markers[] = {
        {"@COMMANDS@\n", print_man_commands},
        {"@SHARED_FLAGS@\n", print_man_shared_flags},
        {"# @COMMANDS@\n", print_bash_commands},
        {"# @FLAGS@\n", print_bash_flags},
        {0},
    };
    return args_fill_template(argc, argv, &(args_syntax){.program = "texfft"}, markers);
}
