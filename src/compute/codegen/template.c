/* The keys are lines of a text, of which the latest counts. */
#include "compute/codegen/template.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char capitals[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

tf_phrase tf_say(const char *format, ...)
{
    tf_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

tf_phrase tf_say_real(double value, bool double_precision)
{
    /* A phrase has room for any literal, so this text never grows and cannot fail. */
    tf_phrase phrase;
    tf_text text = {.data = phrase.text, .capacity = sizeof phrase.text};
    tf_text_float(&text, value, double_precision);
    return phrase;
}

tf_phrase tf_say_vector(const size_t values[4])
{
    return tf_say("uvec4(%uu, %uu, %uu, %uu)", (unsigned)values[0], (unsigned)values[1],
                  (unsigned)values[2], (unsigned)values[3]);
}

void tf_set(tf_text *keys, const char *key, const char *format, ...)
{
    tf_phrase value;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value.text, sizeof value.text, format, arguments);
    va_end(arguments);
    tf_text_printf(keys, "%s=%s\n", key, value.text);
}

void tf_set_flag(tf_text *keys, const char *key, bool flag)
{
    tf_set(keys, key, "%s", flag ? "1" : "");
}

/* The value of the key that `name` starts with. It ends with its line. */
static const char *look_up(const tf_text *keys, const char *name)
{
    const size_t length = strspn(name, capitals);
    const char *value = "\n";
    for (const char *line = keys->data; line && *line; line = strchr(line, '\n') + 1)
        if (strncmp(line, name, length) == 0 && line[length] == '=')
            value = line + length + 1;
    return value;
}

static void fill_line(tf_text *text, const char *line, const tf_text *keys, char character)
{
    for (;;) {
        const size_t plain = strcspn(line, "$\n");
        tf_text_append(text, line, plain + (line[plain] == '\n'));
        if (line[plain] != '$')
            return;
        line += plain + 1;
        const char *value = *line == 'c' ? &character : look_up(keys, line);
        tf_text_append(text, value, *line == 'c' ? 1 : strcspn(value, "\n"));
        line += *line == 'c' ? 1 : strspn(line, capitals);
    }
}

/* Returns what follows the block's "#end". With no text, it only skips. */
static const char *fill_block(tf_text *text, const char *line, const tf_text *keys, char character)
{
    while (*line && strncmp(line, "#end\n", 5) != 0) {
        const char *next = strchr(line, '\n') + 1;
        const bool repeats = strncmp(line, "#for ", 5) == 0;
        if (repeats || strncmp(line, "#unless ", 8) == 0) {
            const char *value = text ? look_up(keys, strchr(line, ' ') + 1) : "\n";
            if (!repeats && *value == '\n')
                fill_block(text, next, keys, character);
            for (; repeats && *value != '\n'; value++)
                fill_block(text, next, keys, *value);
            next = fill_block(NULL, next, keys, character);
        } else if (text) {
            fill_line(text, line, keys, character);
        }
        line = next;
    }
    return *line ? line + 5 : line;
}

void tf_fill(tf_text *text, const char *source, const tf_text *keys)
{
    text->failed |= keys->failed;
    if (!keys->failed)
        fill_block(text, source, keys, 0);
}
