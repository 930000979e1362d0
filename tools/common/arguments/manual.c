/* Writes the generated parts of a man page, and fills a template with them. */
#include "common/arguments/manual.h"

#include "common/arguments/value.h"
#include "texfft.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Prints text that roff must not act on. */
static void print_escaped(const char *text)
{
    for (bool line_start = true; *text; line_start = *text++ == '\n') {
        if (line_start && *text == '.')
            fputs("\\&", stdout);
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else
            putchar(*text);
    }
}

void args_print_roff(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_escaped(text);
    fputs(after, stdout);
}

void args_print_man_flags(const args_flag *flag)
{
    for (; flag->name; flag++) {
        char value[120];
        args_describe_value(flag, value, sizeof value);
        puts(".TP");
        if (flag->letter)
            printf("\\fB\\-%c\\fR, ", flag->letter);
        args_print_roff("\\fB\\-\\-", flag->name, "\\fR");
        if (*value)
            args_print_roff(" \\fI", value, "\\fR");
        args_print_roff("\n", flag->help, "");
        if (flag->preset)
            args_print_roff(" (default ", flag->preset, ")");
        puts(".");
    }
}

static void print_title(const args_syntax *syntax)
{
    fputs(".TH ", stdout);
    for (const char *letter = syntax->program; *letter; letter++)
        putchar(toupper((unsigned char)*letter));
    printf(" 1 \"\" \"texfft %s\" \"User Commands\"\n", texfft_version());
}

static void print_synopsis(const args_syntax *syntax)
{
    args_print_roff(".SH NAME\n", syntax->program, " \\- ");
    putchar(tolower((unsigned char)*syntax->summary));
    args_print_roff("", syntax->summary + 1, "\n");
    args_print_roff(".SH SYNOPSIS\n.B ", syntax->program, "\n");
    if (*syntax->operands)
        args_print_roff(".I ", syntax->operands, "\n");
    puts(".RI [ flags ]");
}

static void print_flags(const args_syntax *syntax)
{
    for (const args_flag *const *group = syntax->groups; *group; group++)
        args_print_man_flags(*group);
    puts(".TP\n\\fB\\-h\\fR, \\fB\\-\\-help\\fR, \\fB\\-\\-version\\fR\n"
         "Print the help or the version.");
}

static void print_examples(const args_syntax *syntax)
{
    args_print_roff(".EX\n", syntax->examples, "\n.EE\n");
}

static const args_marker common_markers[] = {
    {"@TITLE@\n", print_title},
    {"@SYNOPSIS@\n", print_synopsis},
    {"@FLAGS@\n", print_flags},
    {"@EXAMPLES@\n", print_examples},
    {0},
};

static bool replace(const char *line, const args_marker *marker, const args_syntax *syntax)
{
    for (; marker && marker->line; marker++) {
        if (strcmp(line + strspn(line, " "), marker->line) == 0) {
            marker->print(syntax);
            return true;
        }
    }
    return false;
}

int args_fill_template(int argc, char **argv, const args_syntax *syntax, const args_marker *markers)
{
    FILE *source = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!source) {
        fputs("Usage: generate TEMPLATE\n", stderr);
        return 2;
    }
    char line[512];
    while (fgets(line, sizeof line, source))
        if (!replace(line, markers, syntax) && !replace(line, common_markers, syntax))
            fputs(line, stdout);
    const bool failed = ferror(source) || fflush(stdout) != 0;
    fclose(source);
    return failed;
}
