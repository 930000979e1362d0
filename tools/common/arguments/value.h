/* Reads the text of one flag's value. On failure the result's error names the flag. */
#pragma once

#include "common/arguments/parse.h"

bool args_read_value(const args_flag *flag, const char *text, args_value *value,
                     args_result *result);

/* Appends one notch. */
bool args_read_notch(const args_flag *flag, const char *text, args_notches *notches,
                     args_result *result);

/* Appends one text. */
bool args_read_another(const args_flag *flag, const char *text, args_texts *texts,
                       args_result *result);

/* Reads two whole numbers from 1, with one of `separators` between them. */
bool args_read_pair(const char *text, const char *separators, size_t *first, size_t *second);

/* Reads a picture size such as 1920x1080, each side from 1. */
bool args_read_size(const char *text, size_t *width, size_t *height);

/* The flag's choice number `index`. Its name is null at the end, and for a flag without choices. */
args_choice args_choice_at(const args_flag *flag, int index);

/* Writes what the flag takes, as help shows it: "F", "mirror|clamp|zero|wrap", or nothing. */
void args_describe_value(const args_flag *flag, char *text, size_t capacity);
