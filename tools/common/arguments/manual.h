/* Generates a program's manual from its tables, at build time. All output is to stdout. */
#pragma once

#include "common/arguments/parse.h"

/* A line of a template, with its newline, and what is printed in its place. */
typedef struct args_marker {
    const char *line;
    void (*print)(const args_syntax *syntax);
} args_marker;

/* The whole main() of a generator, whose one argument is the template's path. The lines @TITLE@,
 * @SYNOPSIS@, @FLAGS@ and @EXAMPLES@ are filled from `syntax`. `markers` adds the program's own,
 * ended by a null line; it may be null. */
int args_fill_template(int argc, char **argv, const args_syntax *syntax,
                       const args_marker *markers);

/* Prints `text` so that roff does not act on it, between two pieces of roff. */
void args_print_roff(const char *before, const char *text, const char *after);

/* Prints a paragraph for each flag of one group. */
void args_print_man_flags(const args_flag *flag);
