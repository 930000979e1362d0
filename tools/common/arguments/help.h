/* Prints --help from a command's tables. */
#pragma once

#include "common/arguments/parse.h"

#include <stdio.h>

/* The usage lines alone. */
void args_print_usage(FILE *stream, const args_syntax *syntax);

/* Usage, description, examples and every flag. */
void args_print_help(FILE *stream, const args_syntax *syntax);
