/* Numbers, lists, frequencies and choices, from text. */
#include "common/arguments/value.h"

#include "common/arguments/nearest.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The corners of a spectrum lie at 0.71 cycles per pixel, so a cutoff may pass 0.5. Anything above
 * one is a period that lacks its "px". */
static const double HIGHEST_FREQUENCY = 1, LOWEST_FREQUENCY = 1e-9, NYQUIST = 0.5;

/* Reads a finite decimal number and moves the cursor past it. strtod alone would also take
 * spaces, hexadecimal, "inf" and "nan". */
static bool scan_number(const char **cursor, double *number)
{
    char *end = NULL;
    *number = strtod(*cursor, &end);
    const size_t length = (size_t)(end - *cursor);
    const bool decimal = length > 0 && strspn(*cursor, "+-.0123456789eE") >= length;
    *cursor = end;
    return decimal && isfinite(*number);
}

static bool scan_integer(const char **cursor, double least, double most, double *number)
{
    return scan_number(cursor, number) && *number == floor(*number) && *number >= least &&
           *number <= most;
}

static bool scan_frequency(const char **cursor, double *frequency)
{
    if (!scan_number(cursor, frequency))
        return false;
    if (strncasecmp(*cursor, "px", 2) != 0)
        return true;
    *cursor += 2;
    if (*frequency == 0)
        return false;
    *frequency = 1 / *frequency;
    return true;
}

static bool scan_character(const char **cursor, char wanted)
{
    if (**cursor != wanted)
        return false;
    ++*cursor;
    return true;
}

static bool is_cutoff(double frequency)
{
    return frequency >= LOWEST_FREQUENCY && frequency <= HIGHEST_FREQUENCY;
}

static bool read_frequency(const args_flag *flag, const char *text, double *frequency,
                           args_result *result)
{
    const char *cursor = text;
    const bool parsed = scan_frequency(&cursor, frequency) && !*cursor;
    if (parsed && is_cutoff(*frequency))
        return true;
    if (parsed && *frequency > HIGHEST_FREQUENCY && !strpbrk(text, "pP"))
        return args_fail(result,
                         "--%s is in cycles per pixel, where 0.5 is Nyquist; for a period of "
                         "%.40s pixels, write %.40spx",
                         flag->name, text, text);
    return args_fail(result,
                     "--%s takes cycles per pixel above 0 (0.5 is Nyquist) or a period such as "
                     "12px, not '%.80s'",
                     flag->name, text);
}

args_choice args_choice_at(const args_flag *flag, int index)
{
    if (flag->choices)
        return flag->choices[index];
    return (args_choice){flag->words ? flag->words[index] : NULL, index};
}

static bool read_choice(const args_flag *flag, const char *text, int *value, args_result *result)
{
    args_nearest nearest = args_nearest_to(text, strlen(text));
    for (int i = 0; args_choice_at(flag, i).name; i++) {
        const args_choice choice = args_choice_at(flag, i);
        if (strcmp(text, choice.name) == 0) {
            *value = choice.value;
            return true;
        }
        args_consider(&nearest, choice.name);
    }
    char choices[120];
    args_describe_value(flag, choices, sizeof choices);
    if (nearest.best)
        return args_fail(result, "--%s takes %s, not '%.80s'; did you mean %s?", flag->name,
                         choices, text, nearest.best);
    return args_fail(result, "--%s takes %s, not '%.80s'", flag->name, choices, text);
}

static bool read_integers(const args_flag *flag, const char *text, args_value *value)
{
    value->count = 0;
    do {
        double number = 0;
        if (value->count == ARGS_MAX_LIST || !scan_integer(&text, flag->least, flag->most, &number))
            return false;
        value->list[value->count++] = (int)number;
    } while (scan_character(&text, ','));
    return !*text;
}

bool args_read_value(const args_flag *flag, const char *text, args_value *value,
                     args_result *result)
{
    const char *cursor = text;
    double *number = &value->number;
    value->text = text;
    switch (flag->type) {
    case ARGS_CHOICE:
        return read_choice(flag, text, &value->choice, result);
    case ARGS_FREQUENCY:
        return read_frequency(flag, text, number, result);
    case ARGS_INTEGER:
        return (scan_integer(&cursor, flag->least, flag->most, number) && !*cursor) ||
               args_fail(result, "--%s takes a whole number from %.0f to %.0f, not '%.80s'",
                         flag->name, flag->least, flag->most, text);
    case ARGS_INTEGERS:
        return read_integers(flag, text, value) ||
               args_fail(result,
                         "--%s takes whole numbers from %.0f to %.0f with commas between, not "
                         "'%.80s'",
                         flag->name, flag->least, flag->most, text);
    case ARGS_NUMBER:
        return (scan_number(&cursor, number) && !*cursor && *number >= flag->least &&
                *number <= flag->most) ||
               args_fail(result, "--%s takes a number from %g to %g, not '%.80s'", flag->name,
                         flag->least, flag->most, text);
    case ARGS_POSITIVE:
        return (scan_number(&cursor, number) && !*cursor && isnormal(*number) && *number > 0 &&
                *number <= flag->most) ||
               args_fail(result, "--%s takes a number above 0 and up to %g, not '%.80s'",
                         flag->name, flag->most, text);
    default:
        return *text || args_fail(result, "--%s needs a value", flag->name);
    }
}

bool args_read_notch(const args_flag *flag, const char *text, args_notches *notches,
                     args_result *result)
{
    const char *cursor = text;
    double fx = 0, fy = 0, radius = 0;
    if (!scan_frequency(&cursor, &fx) || !scan_character(&cursor, ',') ||
        !scan_frequency(&cursor, &fy) || !scan_character(&cursor, ',') ||
        !scan_frequency(&cursor, &radius) || *cursor)
        return args_fail(result, "--%s takes FX,FY,RADIUS such as 0.125,-0.04,0.01, not '%.80s'",
                         flag->name, text);
    if (fabs(fx) > NYQUIST || fabs(fy) > NYQUIST)
        return args_fail(result,
                         "in --%s %.80s, FX and FY must lie from -0.5 to 0.5 cycles per pixel",
                         flag->name, text);
    if (!is_cutoff(radius))
        return args_fail(result,
                         "in --%s %.80s, RADIUS must be above 0 and at most 1 cycle per pixel",
                         flag->name, text);
    if (notches->count == ARGS_MAX_NOTCHES)
        return args_fail(result, "--%s may be given %d times; a recipe holds more", flag->name,
                         ARGS_MAX_NOTCHES);
    notches->at[notches->count].fx = fx;
    notches->at[notches->count].fy = fy;
    notches->at[notches->count++].radius = radius;
    return true;
}

bool args_read_another(const args_flag *flag, const char *text, args_texts *texts,
                       args_result *result)
{
    if (!*text)
        return args_fail(result, "--%s needs a value", flag->name);
    if (texts->count == ARGS_MAX_TEXTS)
        return args_fail(result, "--%s may be given at most %d times", flag->name, ARGS_MAX_TEXTS);
    texts->at[texts->count++] = text;
    return true;
}

static bool scan_side(const char **cursor, size_t *side)
{
    const size_t digits = strspn(*cursor, "0123456789");
    const unsigned long long number = strtoull(*cursor, NULL, 10);
    *cursor += digits;
    *side = (size_t)number;
    return digits > 0 && number >= 1 && number <= INT_MAX;
}

bool args_read_pair(const char *text, const char *separators, size_t *first, size_t *second)
{
    if (!scan_side(&text, first) || strspn(text, separators) != 1)
        return false;
    text++;
    return scan_side(&text, second) && !*text;
}

bool args_read_size(const char *text, size_t *width, size_t *height)
{
    return args_read_pair(text, "xX", width, height);
}

void args_describe_value(const args_flag *flag, char *text, size_t capacity)
{
    snprintf(text, capacity, "%s", flag->placeholder ? flag->placeholder : "");
    for (int i = 0; args_choice_at(flag, i).name; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, capacity - used, "%s%s", used ? "|" : "",
                 args_choice_at(flag, i).name);
    }
}
