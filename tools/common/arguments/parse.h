/* A table-driven command-line parser. It is pure: it opens no file, prints nothing, allocates
 * nothing and never exits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { ARGS_MAX_LIST = 32, ARGS_MAX_NOTCHES = 256, ARGS_MAX_TEXTS = 64, ARGS_MAX_GROUPS = 8 };

/* What a flag takes. ARGS_NOTCH fills an args_notches, ARGS_TEXTS an args_texts, and every other
 * type an args_value. */
typedef enum args_type {
    ARGS_SWITCH = 0, /* Nothing. */
    ARGS_TEXT,       /* Anything but the empty string. */
    ARGS_TEXTS,      /* As text; repeatable. */
    ARGS_FILE,       /* As text; the shell completes file names. */
    ARGS_FOLDER,     /* As text; the shell completes folders. */
    ARGS_CHOICE,     /* One of the row's choices. */
    ARGS_INTEGER,    /* A whole number from `least` to `most`. */
    ARGS_INTEGERS,   /* Several of them, with commas between. */
    ARGS_NUMBER,     /* A number from `least` to `most`. */
    ARGS_POSITIVE,   /* A number above zero, up to `most`. */
    ARGS_FREQUENCY,  /* Cycles per pixel, or a period such as 12px. */
    ARGS_NOTCH,      /* FX,FY,RADIUS; repeatable. */
} args_type;

typedef struct args_choice {
    const char *name;
    int value;
} args_choice;

typedef struct args_flag {
    const char *name; /* Without the dashes. Null ends a group. */
    size_t offset;    /* Of its value, in the struct that args_parse() fills. */
    args_type type;
    char letter;                /* A one-letter form, or zero. */
    const char *placeholder;    /* The value's name in help, such as FILE. Choices need none. */
    const args_choice *choices; /* Ended by a null name. */
    const char *const *words;   /* Or choices whose values are their places, ended by null. */
    double least, most;
    const char *preset; /* The default, as a user would type it; or null. */
    const char *help;
} args_flag;

typedef struct args_value {
    bool given;       /* The user typed the flag. A preset fills the other fields alone. */
    const char *text; /* As typed; null when there is neither value nor preset. */
    double number;    /* Integers, numbers and frequencies. */
    int choice;
    int count, list[ARGS_MAX_LIST]; /* A switch's count is how often it was typed. */
} args_value;

typedef struct args_texts {
    size_t count;
    const char *at[ARGS_MAX_TEXTS];
} args_texts;

typedef struct args_notches {
    size_t count;
    struct {
        double fx, fy, radius;
    } at[ARGS_MAX_NOTCHES];
} args_notches;

/* One command, or a program that has no commands. */
typedef struct args_syntax {
    const char *program;        /* "texfft". */
    const char *name;           /* "filter", or null. */
    const char *operands;       /* "IN OUT". */
    const char *batch_operands; /* "IN... --out-dir DIR", or null. */
    size_t least_operands, most_operands;
    const char *summary;                          /* One line. */
    const char *description;                      /* A paragraph, or null. */
    const char *examples;                         /* Whole command lines, with newlines between. */
    const args_flag *groups[ARGS_MAX_GROUPS + 1]; /* Ended by null. */
    void (*print_more_help)(FILE *stream);        /* What follows the flags in --help, or null. */
} args_syntax;

typedef enum args_outcome { ARGS_RUN, ARGS_HELP, ARGS_VERSION, ARGS_WRONG } args_outcome;

typedef struct args_result {
    char **operands; /* Within the caller's argv. */
    size_t operand_count;
    const char *unknown_flag; /* The word that was refused for naming no flag, or null. */
    char error[400]; /* After ARGS_WRONG. It quotes the user's bytes, so print it as plain text. */
} args_result;

/* Reads `count` words, which do not include the program's or the command's name. `values` must
 * start zeroed. Flags take `--name value` or `--name=value`, may stand anywhere, and end at `--`;
 * --help and --version are built in. As with getopt, the operands move to the front of `words`.
 * The least and most operands are checked only for a syntax with no batch form. */
args_outcome args_parse(const args_syntax *syntax, size_t count, char **words, void *values,
                        args_result *result);

/* The flag that `word` ("--name", "--name=value", "-n", "-nn" or "-n4") names, or null. */
const args_flag *args_find_flag(const args_syntax *syntax, const char *word);

/* Sets the error and returns false. */
bool args_fail(args_result *result, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Checks that there are `least` to `most` operands. */
bool args_count_operands(const args_syntax *syntax, size_t least, size_t most, args_result *result);
