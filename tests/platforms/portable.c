/* Checks the library where there is neither cmocka nor FFTW: under Wine, and in a browser. Each
 * kind runs on each storage and engine against a direct sum. The argument, if any, is a cache
 * folder. */
#include "base/system.h"
#include "gl/storage.h"
#include "gl/transfer.h"
#include "math/integer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 512 };
static const double bound = 1e-6;
static int passed, failed;

static bool expect(bool holds, const char *what)
{
    if (!holds)
        printf("FAILED %s: %s\n", what, texfft_last_error());
    *(holds ? &passed : &failed) += 1;
    return holds;
}

/* ---- Operands -------------------------------------------------------------------------------- */

typedef struct array {
    size_t height, width, channels;
    float numbers[2 * MOST_VALUES];
} array;

static size_t bytes_of(const array *values)
{
    return values->height * values->width * values->channels * sizeof(float);
}

static void fill(array *values, uint32_t seed)
{
    for (size_t i = 0; i < bytes_of(values) / sizeof(float); i++) {
        seed = seed * 1664525U + 1013904223U;
        values->numbers[i] = (float)(seed * 0x1p-31 - 1);
    }
}

static texfft_data place(const tf_device *device, texfft_storage storage, const array *values)
{
    GLuint name = 0;
    if (storage == TEXFFT_HOST)
        return texfft_host(values->numbers, bytes_of(values));
    if (storage == TEXFFT_BUFFER) {
        tf_buffer_create(device, bytes_of(values), values->numbers, &name);
        return texfft_buffer(name);
    }
    tf_texture_create(device, values->channels == 1 ? TEXFFT_R32F : TEXFFT_RG32F, values->width,
                      values->height, values->numbers, &name);
    return texfft_texture(name);
}

static void fetch(tf_device *device, texfft_data data, array *values)
{
    const tf_gl *gl = &device->gl;
    if (data.storage == TEXFFT_BUFFER) {
        tf_transfer_reserve(device, bytes_of(values));
        tf_download(device, data.name, 0, tf_region_of(values->numbers, bytes_of(values)));
    } else if (data.storage == TEXFFT_TEXTURE) {
        static float texels[MOST_VALUES][4];
        GLuint framebuffer = 0;
        gl->GenFramebuffers(1, &framebuffer);
        gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, data.name, 0);
        gl->ReadPixels(0, 0, (GLsizei)values->width, (GLsizei)values->height, GL_RGBA, GL_FLOAT,
                       texels);
        gl->DeleteFramebuffers(1, &framebuffer);
        for (size_t i = 0; i < bytes_of(values) / sizeof(float); i++)
            values->numbers[i] = texels[i / values->channels][i % values->channels];
    }
}

static void discard(const tf_device *device, texfft_data data)
{
    if (data.storage == TEXFFT_BUFFER)
        device->gl.DeleteBuffers(1, &data.name);
    else if (data.storage == TEXFFT_TEXTURE)
        device->gl.DeleteTextures(1, &data.name);
}

/* ---- References ------------------------------------------------------------------------------ */

/* Value (v, u) of the transform of `in`, whose real side is `width` long. */
static void sum(texfft_kind kind, const array *in, size_t width, size_t v, size_t u, double out[2])
{
    const bool inverse = kind == TEXFFT_INVERSE || kind == TEXFFT_COMPLEX_TO_REAL;
    out[0] = out[1] = 0;
    for (size_t i = 0; i < in->height * in->width; i++) {
        const size_t row = i / in->width, column = i % in->width;
        const double down = M_PI * (double)v / (double)in->height, y = (double)row;
        const double across = M_PI * (double)u / (double)width, x = (double)column;
        const double re = in->numbers[i * in->channels];
        const double im = in->channels == 2 ? in->numbers[2 * i + 1] : 0;
        const double angle = (inverse ? 2 : -2) * (down * y + across * x);
        const bool mirrored = kind == TEXFFT_COMPLEX_TO_REAL && column > 0 && 2 * column < width;
        const double weight = (mirrored ? 2 : 1) / (inverse ? (double)(in->height * width) : 1);
        if (kind == TEXFFT_DCT2) {
            out[0] += 4 * re * cos(down * (y + 0.5)) * cos(across * (x + 0.5));
        } else if (kind == TEXFFT_DST4) {
            out[0] += 4 * re * sin((down + M_PI / 2 / (double)in->height) * (y + 0.5)) *
                      sin((across + M_PI / 2 / (double)width) * (x + 0.5));
        } else {
            out[0] += weight * (re * cos(angle) - im * sin(angle));
            out[1] += weight * (re * sin(angle) + im * cos(angle));
        }
    }
}

/* A convolution's kernel is that of a shift by one place along x. */
static double error_of(const texfft_plan_desc *desc, const array *in, const array *out)
{
    double difference = 0, size = 0;
    for (size_t i = 0; i < out->height * out->width; i++) {
        const size_t v = i / out->width, u = i % out->width;
        double wanted[2] = {in->numbers[v * in->width + (u + in->width - 1) % in->width]};
        if (desc->kind != TEXFFT_REAL_CONVOLUTION)
            sum(desc->kind, in, desc->size[1], v, u, wanted);
        for (size_t c = 0; c < out->channels; c++) {
            difference += pow(out->numbers[i * out->channels + c] - wanted[c], 2);
            size += wanted[c] * wanted[c];
        }
    }
    return sqrt(difference / size);
}

/* ---- Checks ---------------------------------------------------------------------------------- */

typedef struct transform {
    const char *name;
    texfft_kind kind;
    texfft_schedule schedule;
    size_t height, width, in_channels, out_channels;
} transform;

static const transform transforms[] = {
    {"forward", TEXFFT_FORWARD, TEXFFT_SCHEDULE_FAST, 12, 20, 2, 2},
    {"inverse", TEXFFT_INVERSE, TEXFFT_SCHEDULE_FAST, 4, 67, 2, 2},
    {"real to complex", TEXFFT_REAL_TO_COMPLEX, TEXFFT_SCHEDULE_FAST, 12, 20, 1, 2},
    {"complex to real", TEXFFT_COMPLEX_TO_REAL, TEXFFT_SCHEDULE_FAST, 12, 20, 2, 1},
    {"convolution", TEXFFT_REAL_CONVOLUTION, TEXFFT_SCHEDULE_FAST, 12, 20, 1, 1},
    {"DCT2", TEXFFT_DCT2, TEXFFT_SCHEDULE_FAST, 12, 20, 1, 1},
    {"DST4", TEXFFT_DST4, TEXFFT_SCHEDULE_FAST, 12, 20, 1, 1},
    {"interpolated", TEXFFT_FORWARD, TEXFFT_SCHEDULE_CLASSIC, 4, 128, 2, 2},
};

static void check_transform(texfft_context *context, const transform *test, texfft_engine engine,
                            texfft_storage storage)
{
    tf_device *device = tf_context_device(context);
    const size_t half = test->width / 2 + 1;
    static array in, out, kernel;
    in = (array){test->height, test->in_channels > test->out_channels ? half : test->width,
                 .channels = test->in_channels};
    out = (array){test->height, test->in_channels < test->out_channels ? half : test->width,
                  .channels = test->out_channels};
    kernel = (array){test->height, half, .channels = 2};
    fill(&in, 1);
    for (size_t i = 0; i < kernel.height * half; i++) {
        const double angle = -2 * M_PI * (double)(i % half) / (double)test->width;
        kernel.numbers[2 * i] = (float)cos(angle);
        kernel.numbers[2 * i + 1] = (float)sin(angle);
    }
    const bool convolves = test->kind == TEXFFT_REAL_CONVOLUTION;
    const texfft_plan_desc desc = {.rank = 2,
                                   .size = {test->height, test->width},
                                   .kind = test->kind,
                                   .engine = engine,
                                   .schedule = test->schedule,
                                   .input.storage = storage,
                                   .kernel.storage = convolves ? storage : TEXFFT_HOST,
                                   .output.storage = storage};
    const texfft_data data[] = {place(device, storage, &in), place(device, storage, &kernel),
                                place(device, storage, &out)};
    texfft_plan *plan = NULL;
    const bool ran = !texfft_plan_create(context, &plan, &desc) &&
                     !(convolves ? texfft_convolve(plan, data[0], data[1], data[2])
                                 : texfft_execute(plan, data[0], data[2])) &&
                     !texfft_wait(plan);
    fetch(device, data[2], &out);
    const double error = error_of(&desc, &in, &out);
    char what[128];
    snprintf(what, sizeof what, "%s, engine %d, storage %d, error %.1e", test->name, (int)engine,
             (int)storage, error);
    expect(ran && error < bound && tf_device_check(device, "testing") == TEXFFT_OK, what);
    texfft_plan_destroy(plan);
    for (size_t i = 0; i < TF_COUNT(data); i++)
        discard(device, data[i]);
}

static void check_transforms(texfft_context *context)
{
    for (texfft_storage storage = TEXFFT_HOST; storage <= TEXFFT_TEXTURE; storage++)
        for (const transform *test = transforms; test < transforms + TF_COUNT(transforms); test++) {
            check_transform(context, test, TEXFFT_ENGINE_FRAGMENT, storage);
            if (texfft_context_device(context)->compute && test->schedule == TEXFFT_SCHEDULE_FAST &&
                storage != TEXFFT_HOST)
                check_transform(context, test, TEXFFT_ENGINE_COMPUTE, storage);
        }
}

/* A texture that is too small, of another format or without the level must not pass. */
static void check_refusals(texfft_context *context)
{
    const tf_device *device = tf_context_device(context);
    const struct {
        size_t height, width;
        texfft_format format;
        int level;
        const char *words;
    } wrong[] = {{8, 7, TEXFFT_RG32F, 0, "too small"},
                 {7, 8, TEXFFT_RG32F, 0, "too small"},
                 {8, 8, TEXFFT_RG16F, 0, "GL_RG16F"},
                 {8, 8, TEXFFT_RGBA8, 0, "GL_RGBA8"},
                 {16, 16, TEXFFT_RG32F, 1, "no level 1"}};
    static float spectrum[8][8][2];
    for (size_t i = 0; i < TF_COUNT(wrong); i++) {
        const texfft_plan_desc desc = {
            .rank = 2, .size = {8, 8}, .input = {TEXFFT_TEXTURE, .level = wrong[i].level}};
        texfft_plan *plan = NULL;
        GLuint texture = 0;
        tf_texture_create(device, wrong[i].format, wrong[i].width, wrong[i].height, NULL, &texture);
        expect(!texfft_plan_create(context, &plan, &desc) &&
                   texfft_execute(plan, texfft_texture(texture),
                                  texfft_host(spectrum, sizeof spectrum)) == TEXFFT_ERROR_INVALID &&
                   strstr(texfft_last_error(), wrong[i].words),
               wrong[i].words);
        texfft_plan_destroy(plan);
        discard(device, texfft_texture(texture));
    }
}

static void expect_impossible(texfft_context *context, texfft_plan_desc desc, const char *what)
{
    texfft_plan *plan = NULL;
    expect(texfft_plan_create(context, &plan, &desc) != TEXFFT_OK, what);
    texfft_plan_destroy(plan);
}

/* Sizes that wrap round where size_t has 32 bits. */
static void check_impossible_sizes(texfft_context *context)
{
    expect_impossible(context, (texfft_plan_desc){.rank = 3, .size = {1 << 16, 1 << 16, 16}},
                      "a vast size");
    expect_impossible(context, (texfft_plan_desc){.rank = 1, .size = {1 << 16}, .batch = 1 << 29},
                      "a vast batch");
    texfft_plan_desc desc = {.rank = 1, .size = {4}};
    desc.input = (texfft_layout){TEXFFT_BUFFER, .stride = {SIZE_MAX / 8 + 2}};
    expect_impossible(context, desc, "a vast stride");
    desc.input = (texfft_layout){TEXFFT_BUFFER, .offset = SIZE_MAX / 8 + 1};
    expect_impossible(context, desc, "a vast offset");
}

/* Large and strided, so that it takes helper threads or several pieces each way. A length of 2
 * gives sums and differences, which are exact here. */
static void check_large_transfer(void *context)
{
    enum { LINES = 300000, DISTANCE = 3 };
    static float values[LINES][DISTANCE][2];
    for (int line = 0; line < LINES; line++) {
        values[line][0][0] = (float)line;
        values[line][1][0] = values[line][2][0] = 1;
    }
    const texfft_plan_desc desc = {.rank = 1,
                                   .size = {2},
                                   .batch = LINES,
                                   .flags = TEXFFT_PLAN_IN_PLACE | TEXFFT_PLAN_ASYNC,
                                   .input.distance = DISTANCE,
                                   .output.distance = DISTANCE};
    const texfft_data data = texfft_host(values, sizeof values);
    texfft_plan *plan = NULL;
    bool right = !texfft_plan_create(context, &plan, &desc) && !texfft_execute(plan, data, data) &&
                 texfft_poll(plan) <= TEXFFT_PENDING && !texfft_wait(plan);
    for (int line = 0; line < LINES; line++)
        right &= values[line][0][0] == (float)(line + 1) &&
                 values[line][1][0] == (float)(line - 1) && values[line][2][0] == 1;
    expect(right, "a large strided transfer");
    texfft_plan_destroy(plan);
}

static void count_file(void *files, tf_file_facts file)
{
    *(int *)files += file.bytes > 0;
}

static void check_files(const char *parent)
{
    tf_text folder = {0}, path = {0};
    tf_text_printf(&folder, "%s/caf\xc3\xa9/\xe6\xb3\xa2", parent);
    tf_text_printf(&path, "%s/record", folder.data);
    size_t bytes = 0;
    int files = 0;
    const bool written = tf_file_replace(path.data, (tf_bytes[]){{"old", 3}}, 1) &&
                         tf_file_replace(path.data, (tf_bytes[]){{"a\n", 2}, {"b", 2}}, 2);
    char *contents = tf_file_read(path.data, 4, &bytes);
    tf_folder_visit(folder.data, count_file, &files);
    expect(written && contents && bytes == 4 && strcmp(contents, "a\nb") == 0 && files == 1 &&
               !tf_file_read(path.data, 3, &bytes) && tf_file_delete(path.data),
           "files");
    free(contents);
    tf_text_free(&folder);
    tf_text_free(&path);
}

int main(int count, char **arguments)
{
    const char *folder = count > 1 ? arguments[1] : NULL;
    const texfft_context_desc cached = {.flags = folder ? TEXFFT_CONTEXT_CACHE : 0,
                                        .cache_directory = folder};
    texfft_context *first = NULL, *second = NULL, *guest = NULL;
    expect(texfft_context_create(&guest, NULL) == TEXFFT_ERROR_NO_GL, "no context is current");
    expect(texfft_device_count() > 0, "counting devices");
    if (expect(!texfft_context_create_headless(&first, &cached), "a headless context")) {
        printf("%s\n", texfft_context_device(first)->version);
        check_transforms(first);
        check_refusals(first);
        check_impossible_sizes(first);
        /* Without extensions, OpenGL ES reads back as the least of drivers does. */
        if (expect(!texfft_context_create(
                       &guest, &(texfft_context_desc){.flags = TEXFFT_CONTEXT_NO_EXTENSIONS}),
                   "attaching"))
            check_large_transfer(guest);
        texfft_context_destroy(guest);

        /* Once another context is current here, any thread may borrow the first. */
        expect(!texfft_context_create_headless(&second, NULL), "a second context");
        tf_thread thread;
        if (tf_thread_start(&thread, check_large_transfer, first))
            tf_thread_join(&thread);
        else
            check_large_transfer(first);
    }
    texfft_context_destroy(first);
    texfft_context_destroy(second);
    if (folder)
        check_files(folder);
    printf("%d passed, %d failed\n", passed, failed);
    return failed > 0;
}
