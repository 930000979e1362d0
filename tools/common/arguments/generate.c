/* The manual generator of a program that has no commands. The build names its table. */
#include "common/arguments/manual.h"

extern const args_syntax ARGS_SYNTAX;

int main(int argc, char **argv)
{
    return args_fill_template(argc, argv, &ARGS_SYNTAX, NULL);
}
