/* Sorts the words of a command line into flags and operands. */
#include "common/arguments/parse.h"

#include "common/arguments/nearest.h"
#include "common/arguments/value.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool args_fail(args_result *result, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    vsnprintf(result->error, sizeof result->error, format, list);
    va_end(list);
    return false;
}

static const char *command_name(const args_syntax *syntax)
{
    return syntax->name ? syntax->name : syntax->program;
}

/* Whether the word is a switch's letter, once or more, as in -vv. */
static bool repeats_switch(const char *word, const args_flag *flag)
{
    return flag->type == ARGS_SWITCH && word[1] &&
           !word[1 + strspn(word + 1, (const char[]){flag->letter, '\0'})];
}

static bool names_flag(const char *word, const args_flag *flag)
{
    if (word[1] != '-')
        return flag->letter && word[1] == flag->letter &&
               (!word[2] || repeats_switch(word, flag) ||
                (flag->type == ARGS_INTEGER && isdigit((unsigned char)word[2])));
    const size_t length = strcspn(word + 2, "=");
    return length == strlen(flag->name) && strncmp(word + 2, flag->name, length) == 0;
}

const args_flag *args_find_flag(const args_syntax *syntax, const char *word)
{
    if (word[0] != '-')
        return NULL;
    for (const args_flag *const *group = syntax->groups; *group; group++)
        for (const args_flag *flag = *group; flag->name; flag++)
            if (names_flag(word, flag))
                return flag;
    return NULL;
}

static bool refuse_flag(const args_syntax *syntax, const char *word, args_result *result)
{
    const char *name = word + strspn(word, "-");
    result->unknown_flag = word;
    args_nearest nearest = args_nearest_to(name, strcspn(name, "="));
    for (const args_flag *const *group = syntax->groups; *group; group++)
        for (const args_flag *flag = *group; flag->name; flag++)
            args_consider(&nearest, flag->name);
    args_consider(&nearest, "help");
    args_consider(&nearest, "version");
    if (nearest.best)
        return args_fail(result, "%s has no flag '%.80s'; did you mean --%s?", command_name(syntax),
                         word, nearest.best);
    return args_fail(result, "%s has no flag '%.80s'", command_name(syntax), word);
}

/* Reads the flag at words[*index], and moves the index past a value that is a word of its own. */
static bool read_flag(const args_syntax *syntax, size_t count, char **words, size_t *index,
                      void *values, args_result *result)
{
    const char *word = words[*index];
    const args_flag *flag = args_find_flag(syntax, word);
    if (!flag)
        return refuse_flag(syntax, word, result);

    void *place = (char *)values + flag->offset;
    args_value *value = place;
    if (repeats_switch(word, flag)) {
        value->given = true;
        value->count += (int)strlen(word + 1);
        return true;
    }

    const char *equals = strchr(word, '=');
    const char *text = word[1] != '-' && word[2] ? word + 2 : equals ? equals + 1 : NULL;
    if (flag->type == ARGS_SWITCH && text)
        return args_fail(result, "--%s takes no value", flag->name);
    if (flag->type != ARGS_SWITCH && !text) {
        /* One dash may begin a negative number, but two begin the next flag. */
        if (*index + 1 == count || strncmp(words[*index + 1], "--", 2) == 0)
            return args_fail(result, "--%s needs a value", flag->name);
        text = words[++*index];
    }

    if (flag->type == ARGS_NOTCH)
        return args_read_notch(flag, text, place, result);
    if (flag->type == ARGS_TEXTS)
        return args_read_another(flag, text, place, result);
    if (value->given && text && strcmp(text, value->text) != 0)
        return args_fail(result, "--%s is given twice, as '%.80s' and as '%.80s'", flag->name,
                         value->text, text);
    value->given = true;
    value->count += flag->type == ARGS_SWITCH;
    return !text || args_read_value(flag, text, value, result);
}

static bool apply_presets(const args_syntax *syntax, void *values, args_result *result)
{
    for (const args_flag *const *group = syntax->groups; *group; group++)
        for (const args_flag *flag = *group; flag->name; flag++)
            if (flag->preset && !args_read_value(flag, flag->preset,
                                                 (void *)((char *)values + flag->offset), result))
                return false;
    return true;
}

bool args_count_operands(const args_syntax *syntax, size_t least, size_t most, args_result *result)
{
    const size_t count = result->operand_count;
    if (count >= least && count <= most)
        return true;
    if (most == 0)
        return args_fail(result, "%s takes only flags, not '%.80s'", command_name(syntax),
                         result->operands[0]);
    return args_fail(result, "%s takes %s%s%s, but was given %zu name%s", command_name(syntax),
                     syntax->operands, syntax->batch_operands ? " or " : "",
                     syntax->batch_operands ? syntax->batch_operands : "", count,
                     count == 1 ? "" : "s");
}

args_outcome args_parse(const args_syntax *syntax, size_t count, char **words, void *values,
                        args_result *result)
{
    *result = (args_result){.operands = words};

    /* Help is wanted most when the rest of the line is wrong. */
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0)
            return ARGS_HELP;
        if (strcmp(words[i], "--version") == 0)
            return ARGS_VERSION;
    }
    if (!apply_presets(syntax, values, result))
        return ARGS_WRONG;

    bool flags_ended = false;
    for (size_t i = 0; i < count; i++) {
        if (flags_ended || words[i][0] != '-' || !words[i][1])
            words[result->operand_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            flags_ended = true;
        else if (!read_flag(syntax, count, words, &i, values, result))
            return ARGS_WRONG;
    }
    if (!syntax->batch_operands &&
        !args_count_operands(syntax, syntax->least_operands, syntax->most_operands, result))
        return ARGS_WRONG;
    return ARGS_RUN;
}
