/* The start of main() in a program that has no commands. */
#pragma once

#include "common/arguments/parse.h"

enum { ARGS_EXIT_WRONG_CALL = 2 };

/* Refuses, through args_fail(), flags that make no sense together, and derives what it likes. */
typedef bool args_check(void *values, args_result *result);

/* Parses main()'s arguments into the zeroed `values`, and checks them if there is a check. True
 * when the program is to run. Otherwise it has printed the help, the version or what was wrong, and
 * *exit_status is set.
 */
bool args_read_program(const args_syntax *syntax, int argc, char **argv, void *values,
                       args_check *check, int *exit_status);
