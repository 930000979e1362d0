/* Reads and writes cases from one table of words. */
#include "verify/case.h"

#include "base/error.h"
#include "math/integer.h"
#include "verify/layout.h"
#include "verify/number.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const verify_kind_names[] = {"forward",       "inverse", "r2c",  "c2r",  "convolve",
                                         "convolve-real", "dct1",    "dct2", "dct3", "dct4",
                                         "dst1",          "dst2",    "dst3", "dst4", NULL};
const char *const verify_engine_names[] = {"auto", "fragment", "compute", NULL};
static const char *const norm_names[] = {"backward", "ortho", "forward", "none", NULL};
static const char *const window_names[] = {"none", "hann", "hamming", "blackman", NULL};
/* From TEXFFT_TEXTURE on. */
static const char *const texture_suffixes[] = {"", ":array", ":3d", NULL};
static const char *const schedule_names[] = {"fast", "classic", "balanced", NULL};

typedef enum word_type {
    BIT,     /* A bare word, which sets `detail` in an unsigned or an enumeration. */
    SWITCH,  /* A bare word, which sets a bool. */
    CHOICE,  /* One of `names`, for an enumeration. */
    STORAGE, /* "host", "buffer", or "texture" or a format with its suffix, for a layout. */
    SIZES,   /* `detail` numbers with commas between; PER_AXIS means one for each axis. */
    INTS,
    BOOLS,
} word_type;

enum { PER_AXIS = 0 };

typedef struct word {
    const char *name;
    size_t offset;
    word_type type;
    unsigned detail;
    const char *const *names;
} word;

#define AT(member) offsetof(verify_case, member)
#define IN_LAYOUT(layout, member) (AT(plan) + (layout) + offsetof(texfft_layout, member))
/* clang-format off */
#define LAYOUT_WORDS(name, layout)                                                                 \
    {name, IN_LAYOUT(layout, storage), STORAGE, 0, NULL},                                          \
    {name ".origin", IN_LAYOUT(layout, origin), SIZES, 2, NULL},                                   \
    {name ".level", IN_LAYOUT(layout, level), INTS, 1, NULL},                                      \
    {name ".layer", IN_LAYOUT(layout, layer), INTS, 1, NULL},                                      \
    {name ".window", IN_LAYOUT(layout, window), CHOICE, 0, window_names},                          \
    {name ".centred", IN_LAYOUT(layout, centred), SWITCH, 0, NULL},                                \
    {name ".offset", IN_LAYOUT(layout, offset), SIZES, 1, NULL},                                   \
    {name ".stride", IN_LAYOUT(layout, stride), SIZES, PER_AXIS, NULL},                            \
    {name ".distance", IN_LAYOUT(layout, distance), SIZES, 1, NULL},                               \
    {name ".extent", IN_LAYOUT(layout, extent), SIZES, PER_AXIS, NULL}
/* clang-format on */

static const word words[] = {
    {"batch", AT(plan.batch), SIZES, 1, NULL},
    {"skip", AT(plan.skip), BOOLS, PER_AXIS, NULL},
    {"norm", AT(plan.norm), CHOICE, 0, norm_names},
    {"double", AT(plan.precision), BIT, TEXFFT_DOUBLE, NULL},
    {"in-place", AT(plan.flags), BIT, TEXFFT_PLAN_IN_PLACE, NULL},
    {"tight", AT(plan.flags), BIT, TEXFFT_PLAN_TIGHT_REAL, NULL},
    {"tune", AT(plan.flags), BIT, TEXFFT_PLAN_TUNE, NULL},
    {"async", AT(plan.flags), BIT, TEXFFT_PLAN_ASYNC, NULL},
    {"correlate", AT(plan.flags), BIT, TEXFFT_PLAN_CORRELATE, NULL},
    {"mask", AT(plan.flags), BIT, TEXFFT_PLAN_MASK, NULL},
    {"per-batch", AT(plan.flags), BIT, TEXFFT_PLAN_KERNEL_PER_BATCH, NULL},
    {"engine", AT(plan.engine), CHOICE, 0, verify_engine_names},
    {"schedule", AT(plan.schedule), CHOICE, 0, schedule_names},
    {"switch", AT(plan.switch_stage), INTS, PER_AXIS, NULL},
    LAYOUT_WORDS("in", offsetof(texfft_plan_desc, input)),
    LAYOUT_WORDS("kernel", offsetof(texfft_plan_desc, kernel)),
    LAYOUT_WORDS("out", offsetof(texfft_plan_desc, output)),
    {"atlas", AT(atlas), SWITCH, 0, NULL},
    {"gl", AT(limits.gl_version), INTS, 1, NULL},
    {"texture-side", AT(limits.texture_side), SIZES, 1, NULL},
    {"block-bytes", AT(limits.storage_block_bytes), SIZES, 1, NULL},
    {"shared-bytes", AT(limits.shared_bytes), SIZES, 1, NULL},
    {"threads", AT(limits.group_threads), SIZES, 1, NULL},
    {"groups", AT(limits.groups_per_axis), SIZES, 1, NULL},
    {"no-extensions", AT(context_flags), BIT, TEXFFT_CONTEXT_NO_EXTENSIONS, NULL},
    {"laws", AT(laws), SWITCH, 0, NULL},
    {"decimal-comma", AT(decimal_comma), SWITCH, 0, NULL},
    {"seed", AT(seed), SIZES, 1, NULL},
};

static int find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

/* Reads up to `most` numbers, each plain or as 2^k. Returns how many, or 0 for bad text. */
static int parse_numbers(const char *text, char separator, size_t *numbers, int most)
{
    for (int count = 0; count < most && isdigit((unsigned char)*text);) {
        char *end;
        errno = 0;
        unsigned long long number = strtoull(text, &end, 10);
        if (number == 2 && end[0] == '^' && isdigit((unsigned char)end[1])) {
            const unsigned long long exponent = strtoull(end + 1, &end, 10);
            if (exponent > 63)
                return 0;
            number = 1ULL << exponent;
        }
        if (errno != 0 || number > SIZE_MAX)
            return 0;
        numbers[count++] = (size_t)number;
        if (*end != separator)
            return *end ? 0 : count;
        text = end + 1;
    }
    return 0;
}

static const char *format_name(texfft_format format)
{
    return format ? verify_format_of(format, true)->name : "texture";
}

static bool parse_storage(texfft_layout *layout, const char *value)
{
    static const char *const names[] = {"host", "buffer", NULL};
    layout->format = TEXFFT_FORMAT_DEFAULT;
    if (find_name(names, value) >= 0) {
        layout->storage = (texfft_storage)find_name(names, value);
        return true;
    }
    const size_t length = strcspn(value, ":");
    const int suffix = find_name(texture_suffixes, value + length);
    layout->storage = (texfft_storage)(TEXFFT_TEXTURE + suffix);
    for (; (int)layout->format <= VERIFY_LAST_FORMAT; layout->format++) {
        const char *name = format_name(layout->format);
        if (strlen(name) == length && strncmp(name, value, length) == 0)
            return suffix >= 0;
    }
    return false;
}

static bool parse_list(const word *entry, void *field, const char *value)
{
    size_t numbers[TF_AXES];
    const int most = entry->detail == PER_AXIS ? TF_AXES : (int)entry->detail;
    const int count = parse_numbers(value, ',', numbers, most);
    for (int i = 0; i < count; i++) {
        if (entry->type == SIZES)
            ((size_t *)field)[i] = numbers[i];
        else if (entry->type == INTS && numbers[i] <= INT_MAX)
            ((int *)field)[i] = (int)numbers[i];
        else if (entry->type == BOOLS && numbers[i] <= 1)
            ((bool *)field)[i] = numbers[i];
        else
            return false;
    }
    return count > 0;
}

static bool parse_value(const word *entry, void *field, const char *value)
{
    if ((entry->type == BIT || entry->type == SWITCH) != !value)
        return false;
    switch (entry->type) {
    case BIT:
        *(unsigned *)field |= entry->detail;
        return true;
    case SWITCH:
        *(bool *)field = true;
        return true;
    case CHOICE:
        *(unsigned *)field = (unsigned)find_name(entry->names, value);
        return find_name(entry->names, value) >= 0;
    case STORAGE:
        return parse_storage(field, value);
    default:
        return parse_list(entry, field, value);
    }
}

static texfft_status parse_word(verify_case *test, char *text)
{
    if (isdigit((unsigned char)text[0])) {
        memset(test->plan.size, 0, sizeof test->plan.size);
        test->plan.rank = parse_numbers(text, 'x', test->plan.size, TF_AXES);
        for (int axis = 0; axis < test->plan.rank; axis++)
            test->plan.rank = test->plan.size[axis] ? test->plan.rank : 0;
        if (test->plan.rank == 0)
            return TF_FAIL(TEXFFT_ERROR_INVALID,
                           "'%s' is not a size such as 4096, 2^20 or 1080x1920", text);
        return TEXFFT_OK;
    }
    const int kind = find_name(verify_kind_names, text);
    if (kind >= 0) {
        test->plan.kind = (texfft_kind)kind;
        return TEXFFT_OK;
    }
    const size_t length = strcspn(text, "=");
    for (const word *entry = words; entry < words + TF_COUNT(words); entry++) {
        if (strlen(entry->name) != length || strncmp(entry->name, text, length) != 0)
            continue;
        if (parse_value(entry, (char *)test + entry->offset,
                        text[length] ? text + length + 1 : NULL))
            return TEXFFT_OK;
        return TF_FAIL(TEXFFT_ERROR_INVALID, "'%s' is not a valid setting of %s", text,
                       entry->name);
    }
    return TF_FAIL(TEXFFT_ERROR_INVALID, "a case has no word '%s'", text);
}

texfft_status verify_case_parse(verify_case *test, const char *text)
{
    *test = (verify_case){0};
    verify_line line;
    if (snprintf(line.text, sizeof line.text, "%s", text) >= (int)sizeof line.text)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "a case has at most %zu characters",
                       sizeof line.text - 1);
    char *rest;
    for (char *next = strtok_r(line.text, " ", &rest); next; next = strtok_r(NULL, " ", &rest))
        TF_TRY(parse_word(test, next));
    if (test->plan.rank == 0)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "the case '%s' has no size", text);
    return TEXFFT_OK;
}

static void TF_PRINTF(2) add(verify_line *line, const char *format, ...)
{
    const size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static void print_list(verify_line *line, const word *entry, const void *field, int rank)
{
    const int count = entry->detail == PER_AXIS ? rank : (int)entry->detail;
    size_t numbers[TF_AXES], any = 0;
    for (int i = 0; i < count; i++) {
        numbers[i] = entry->type == SIZES  ? ((const size_t *)field)[i]
                     : entry->type == INTS ? (size_t)((const int *)field)[i]
                                           : ((const bool *)field)[i];
        any |= numbers[i];
    }
    if (any)
        add(line, " %s", entry->name);
    for (int i = 0; any && i < count; i++)
        add(line, "%c%zu", i ? ',' : '=', numbers[i]);
}

static void print_storage(verify_line *line, const char *name, const texfft_layout *layout)
{
    if (layout->storage == TEXFFT_BUFFER)
        add(line, " %s=buffer", name);
    else if (layout->storage >= TEXFFT_TEXTURE)
        add(line, " %s=%s%s", name, format_name(layout->format),
            texture_suffixes[layout->storage - TEXFFT_TEXTURE]);
}

verify_line verify_case_print(const verify_case *test)
{
    verify_line line = {{0}};
    add(&line, "%s", verify_kind_names[test->plan.kind]);
    for (int axis = 0; axis < test->plan.rank; axis++)
        add(&line, "%c%zu", axis ? 'x' : ' ', test->plan.size[axis]);
    for (const word *entry = words; entry < words + TF_COUNT(words); entry++) {
        const void *field = (const char *)test + entry->offset;
        if (entry->type == BIT || entry->type == SWITCH) {
            if (entry->type == BIT ? *(const unsigned *)field & entry->detail
                                   : *(const bool *)field)
                add(&line, " %s", entry->name);
        } else if (entry->type == CHOICE) {
            if (*(const unsigned *)field)
                add(&line, " %s=%s", entry->name, entry->names[*(const unsigned *)field]);
        } else if (entry->type == STORAGE) {
            print_storage(&line, entry->name, field);
        } else {
            print_list(&line, entry, field, test->plan.rank);
        }
    }
    return line;
}

bool verify_case_is_limited(const verify_case *test)
{
    const texfft_limits *limits = &test->limits;
    return test->context_flags || limits->gl_version || limits->texture_side ||
           limits->storage_block_bytes || limits->shared_bytes || limits->group_threads ||
           limits->groups_per_axis;
}

bool verify_textures_fit(const texfft_plan_desc *desc, verify_texture_limits limits)
{
    for (verify_role role = VERIFY_INPUT; role <= VERIFY_OUTPUT; role++) {
        const texfft_layout *layout = verify_layout(desc, role);
        if (layout->storage < TEXFFT_TEXTURE)
            continue;
        size_t size[3];
        size_t most[3];
        verify_texture_size(desc, role, size);
        verify_largest_level(layout, limits, most);
        if (size[0] > most[0] || size[1] > most[1] || size[2] > most[2])
            return false;
    }
    return true;
}
