/* Lays help out for a terminal of 80 columns. */
#include "common/arguments/help.h"

#include "common/arguments/value.h"

#include <string.h>

enum { COLUMNS = 80, HELP_COLUMN = 26 };

/* Prints words from the column `indent`, where the cursor already is, and ends the line. */
static void print_wrapped(FILE *stream, const char *text, int indent)
{
    int column = indent;
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length >= COLUMNS)
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    fputc('\n', stream);
}

static void print_flag(FILE *stream, const args_flag *flag)
{
    char value[120], help[400];
    args_describe_value(flag, value, sizeof value);
    int column = fprintf(stream, "  ");
    if (flag->letter)
        column += fprintf(stream, "-%c, ", flag->letter);
    column += fprintf(stream, "--%s%s%s", flag->name, *value ? " " : "", value);
    if (column + 2 > HELP_COLUMN) {
        fputc('\n', stream);
        column = 0;
    }
    fprintf(stream, "%*s", HELP_COLUMN - column, "");
    snprintf(help, sizeof help, "%s%s%s%s", flag->help, flag->preset ? " (default " : "",
             flag->preset ? flag->preset : "", flag->preset ? ")" : "");
    print_wrapped(stream, help, HELP_COLUMN);
}

static void print_form(FILE *stream, const char *lead, const args_syntax *syntax,
                       const char *operands)
{
    fprintf(stream, "%s %s%s%s%s%s [flags]\n", lead, syntax->program, syntax->name ? " " : "",
            syntax->name ? syntax->name : "", *operands ? " " : "", operands);
}

void args_print_usage(FILE *stream, const args_syntax *syntax)
{
    print_form(stream, "Usage:", syntax, syntax->operands);
    if (syntax->batch_operands)
        print_form(stream, "      ", syntax, syntax->batch_operands);
}

void args_print_help(FILE *stream, const args_syntax *syntax)
{
    args_print_usage(stream, syntax);
    fprintf(stream, "\n%s.\n", syntax->summary);
    if (syntax->description) {
        fputc('\n', stream);
        print_wrapped(stream, syntax->description, 0);
    }
    fputs(strchr(syntax->examples, '\n') ? "\nExamples:\n" : "\nExample:\n", stream);
    for (const char *line = syntax->examples; *line; line += *line == '\n') {
        const int length = (int)strcspn(line, "\n");
        fprintf(stream, "  %.*s\n", length, line);
        line += length;
    }
    fputs("\nFlags:\n", stream);
    for (const args_flag *const *group = syntax->groups; *group; group++)
        for (const args_flag *flag = *group; flag->name; flag++)
            print_flag(stream, flag);
    print_flag(stream, &(args_flag){.name = "help", .letter = 'h', .help = "Show this help"});
    if (syntax->print_more_help)
        syntax->print_more_help(stream);
}
