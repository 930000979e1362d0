/* A plan's descriptor filled by name, and its execution on operands that JavaScript can pass. */
#include "web/binding.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In each enumeration's order, and then null. */
// clang-format off
static const char *const kinds[] = {
    "forward", "inverse", "real-to-complex", "complex-to-real",
    "complex-convolution", "real-convolution",
    "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4", NULL};
static const char *const formats[] = {
    "default", "r8", "rg8", "rgba8", "r16", "rg16", "rgba16", "r16f", "rg16f", "rgba16f",
    "r32f", "rg32f", "rgba32f", "r11f_g11f_b10f", "srgb8_alpha8", "rgb10_a2", "rgb16f", "rgb32f",
    NULL};
static const char *const storages[] = {
    "array", "buffer", "texture", "texture-array", "texture-3d", NULL};
static const char *const norms[] = {"backward", "ortho", "forward", "none", NULL};
static const char *const windows[] = {"none", "hann", "hamming", "blackman", NULL};
static const char *const schedules[] = {"fast", "classic", "balanced", NULL};
// clang-format on

typedef enum field_type { FIELD_INTEGER, FIELD_BOOL, FIELD_FLAG, FIELD_WORD } field_type;

typedef struct field {
    const char *name; /* Null ends a table. */
    size_t offset, count;
    field_type type;
    const char *const *words;
    unsigned flag;
} field;

/* So one store serves them all. */
_Static_assert(sizeof(size_t) == sizeof(int) && sizeof(texfft_kind) == sizeof(int), "wasm32");

#define PLAN(member) offsetof(texfft_plan_desc, member)
#define LAYOUT(member) offsetof(texfft_layout, member)

static const field plan_fields[] = {
    {"rank", PLAN(rank), 1, .type = FIELD_INTEGER},
    {"size", PLAN(size), TEXFFT_MAX_RANK, .type = FIELD_INTEGER},
    {"batch", PLAN(batch), 1, .type = FIELD_INTEGER},
    {"skip", PLAN(skip), TEXFFT_MAX_RANK, .type = FIELD_BOOL},
    {"kind", PLAN(kind), 1, FIELD_WORD, .words = kinds},
    {"norm", PLAN(norm), 1, FIELD_WORD, .words = norms},
    {"schedule", PLAN(schedule), 1, FIELD_WORD, .words = schedules},
    {"switchStage", PLAN(switch_stage), TEXFFT_MAX_RANK, .type = FIELD_INTEGER},
    {"inPlace", PLAN(flags), 1, FIELD_FLAG, .flag = TEXFFT_PLAN_IN_PLACE},
    {"tightReal", PLAN(flags), 1, FIELD_FLAG, .flag = TEXFFT_PLAN_TIGHT_REAL},
    {"correlate", PLAN(flags), 1, FIELD_FLAG, .flag = TEXFFT_PLAN_CORRELATE},
    {"mask", PLAN(flags), 1, FIELD_FLAG, .flag = TEXFFT_PLAN_MASK},
    {"kernelPerBatch", PLAN(flags), 1, FIELD_FLAG, .flag = TEXFFT_PLAN_KERNEL_PER_BATCH},
    {0},
};

static const field layout_fields[] = {
    {"storage", LAYOUT(storage), 1, FIELD_WORD, .words = storages},
    {"format", LAYOUT(format), 1, FIELD_WORD, .words = formats},
    {"window", LAYOUT(window), 1, FIELD_WORD, .words = windows},
    {"origin", LAYOUT(origin), 2, .type = FIELD_INTEGER},
    {"offset", LAYOUT(offset), 1, .type = FIELD_INTEGER},
    {"stride", LAYOUT(stride), TEXFFT_MAX_RANK, .type = FIELD_INTEGER},
    {"distance", LAYOUT(distance), 1, .type = FIELD_INTEGER},
    {"extent", LAYOUT(extent), TEXFFT_MAX_RANK, .type = FIELD_INTEGER},
    {"level", LAYOUT(level), 1, .type = FIELD_INTEGER},
    {"layer", LAYOUT(layer), 1, .type = FIELD_INTEGER},
    {"centred", LAYOUT(centred), 1, .type = FIELD_BOOL},
    {0},
};

texfft_context *web_context_create(void)
{
    texfft_context *context;
    texfft_context_create(&context, NULL);
    return context;
}

texfft_plan_desc *web_desc_create(void)
{
    return calloc(1, sizeof(texfft_plan_desc));
}

/* Sets *base to the offset of the struct that holds the field. */
static const field *find_field(const char *key, size_t *base)
{
    static const struct {
        const char *prefix;
        size_t base;
        const field *fields;
    } parts[] = {{"input.", PLAN(input), layout_fields},
                 {"output.", PLAN(output), layout_fields},
                 {"kernel.", PLAN(kernel), layout_fields},
                 {"", 0, plan_fields}};
    size_t part = 0;
    while (strncmp(key, parts[part].prefix, strlen(parts[part].prefix)) != 0)
        part++;
    *base = parts[part].base;
    for (const field *found = parts[part].fields; found->name; found++)
        if (strcmp(key + strlen(parts[part].prefix), found->name) == 0)
            return found;
    return NULL;
}

static texfft_status read_word(const field *found, const char *key, const char *word, int *value)
{
    tf_text known = {0};
    for (*value = 0; found->words[*value]; ++*value) {
        if (word && strcmp(word, found->words[*value]) == 0)
            break;
        tf_text_printf(&known, "%s'%s'", *value ? ", " : "", found->words[*value]);
    }
    const texfft_status status = found->words[*value]
                                     ? TEXFFT_OK
                                     : TF_FAIL(TEXFFT_ERROR_INVALID, "%s must be one of %s", key,
                                               known.data ? known.data : "its words");
    tf_text_free(&known);
    return status;
}

texfft_status web_desc_set(texfft_plan_desc *desc, const char *key, size_t index, const char *word,
                           double number)
{
    size_t base;
    const field *found = find_field(key, &base);
    if (!found)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "a plan has no option '%s'", key);
    if (index >= found->count)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s takes at most %zu", key, found->count);

    int value;
    if (found->type == FIELD_WORD)
        TF_TRY(read_word(found, key, word, &value));
    else if (word || !(number >= 0 && number <= INT32_MAX) || number != floor(number))
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s takes %s", key,
                       found->type == FIELD_INTEGER ? "whole numbers from 0" : "true or false");
    else
        value = (int)number;

    char *place = (char *)desc + base + found->offset;
    if (found->type == FIELD_FLAG)
        desc->flags |= value ? found->flag : 0;
    else if (found->type == FIELD_BOOL)
        ((bool *)place)[index] = value;
    else
        memcpy(place + index * sizeof value, &value, sizeof value);
    return TEXFFT_OK;
}

texfft_plan *web_plan_create(texfft_context *context, const texfft_plan_desc *desc)
{
    texfft_plan *plan;
    texfft_plan_create(context, &plan, desc);
    return plan;
}

const char *web_plan_description(const texfft_plan *plan)
{
    return texfft_plan_describe(plan)->description;
}

size_t web_plan_bytes(const texfft_plan *plan, web_role role)
{
    const texfft_plan_info *info = texfft_plan_describe(plan);
    return (size_t[]){info->input_bytes, info->output_bytes, info->kernel_bytes}[role];
}

static texfft_data operand(const texfft_layout *layout, void *handle, size_t bytes)
{
    const unsigned name = (unsigned)(uintptr_t)handle;
    if (layout->storage == TEXFFT_HOST)
        return texfft_host(handle, bytes);
    return layout->storage == TEXFFT_BUFFER ? texfft_buffer(name) : texfft_texture(name);
}

texfft_status web_execute(texfft_plan *plan, const texfft_plan_desc *desc, void *input,
                          void *output, void *kernel)
{
    const texfft_plan_info *info = texfft_plan_describe(plan);
    const texfft_data from = operand(&desc->input, input, info->input_bytes);
    const texfft_data to = operand(&desc->output, output, info->output_bytes);
    return kernel
               ? texfft_convolve(plan, from, operand(&desc->kernel, kernel, info->kernel_bytes), to)
               : texfft_execute(plan, from, to);
}
