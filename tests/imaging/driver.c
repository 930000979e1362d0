/* Serves the imaging functions to the Python tests: a line of JSON in, a line of JSON out, with
 * pixels in raw files. One process serves many requests, so each shader is compiled once. */
#include "common/gpu.h"
#include "imaging/imaging.h"
#include "math/integer.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    imaging *gpu;
    json_t *in, *out;
    imaging_picture source, other, result;
} request;

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static imaging_edge edge(const request *job)
{
    return (imaging_edge)number(job->in, "edge");
}

static texfft_status filter(request *job)
{
    const char *text = json_string_value(json_object_get(job->in, "recipe"));
    imaging_recipe recipe;
    texfft_status status = imaging_recipe_parse(&recipe, text, strlen(text));
    if (status == TEXFFT_OK)
        status = imaging_filter(job->gpu, &job->source, &recipe,
                                job->other.data ? &job->other : NULL, &job->result);
    imaging_recipe_free(&recipe);
    return status;
}

static texfft_status descreen(request *job)
{
    imaging_recipe recipe;
    imaging_findings found = {0};
    char *text = NULL;
    texfft_status status =
        imaging_descreen(job->gpu, &job->source, number(job->in, "strength"), &recipe, &found);
    if (flag(job->in, "everywhere"))
        imaging_recipe_everywhere(&recipe);
    char message[IMAGING_FINDINGS_TEXT];
    imaging_findings_text(&found, "strength ", message);
    if (status == TEXFFT_OK)
        status = imaging_filter(job->gpu, &job->source, &recipe, NULL, &job->result);
    if (status == TEXFFT_OK)
        status = imaging_recipe_format(&recipe, &text);
    job->out = json_pack("{ss* ss si sb}", "recipe", text, "message", message, "peaks",
                         (int)found.peaks, "halftone", found.halftone);
    free(text);
    imaging_recipe_free(&recipe);
    return status;
}

static texfft_status convolve(request *job)
{
    return imaging_convolve(job->gpu, &job->source, &job->other, flag(job->in, "normalise"),
                            edge(job), &job->result);
}

static texfft_status wiener(request *job)
{
    return imaging_wiener(job->gpu, &job->source, &job->other, number(job->in, "balance"),
                          edge(job), &job->result);
}

static texfft_status lucy(request *job)
{
    return imaging_lucy(job->gpu, &job->source, &job->other, (int)number(job->in, "iterations"),
                        edge(job), &job->result);
}

static texfft_status align(request *job)
{
    imaging_match match;
    const texfft_status status = imaging_register(job->gpu, &job->source, &job->other, &match);
    job->out = json_pack("{sf sf sf sb}", "dy", match.dy, "dx", match.dx, "confidence",
                         match.confidence, "weak", match.weak);
    return status;
}

static texfft_status shift(request *job)
{
    return imaging_shift(job->gpu, &job->source, number(job->in, "dy"), number(job->in, "dx"),
                         edge(job), &job->result);
}

static texfft_status spectrum(request *job)
{
    const imaging_view view = {.show = (imaging_show)number(job->in, "show"),
                               .window = (imaging_window)number(job->in, "window"),
                               .linear = flag(job->in, "linear")};
    imaging_profile profile = {0};
    const texfft_status status =
        imaging_spectrum(job->gpu, &job->source, &view, &job->result, &profile);
    json_t *power = json_array();
    for (size_t i = 0; i < profile.count; i++)
        json_array_append_new(power, json_real(profile.power[i]));
    job->out = json_pack("{sf so}", "step", profile.step, "power", power);
    free(profile.power);
    return status;
}

/* The coils arrive stacked, as a picture of two channels. */
static texfft_status mri(request *job)
{
    return imaging_mri(job->gpu, job->source.data, job->source.height / job->result.height,
                       flag(job->in, "to_peak"), &job->result);
}

static const struct {
    const char *name;
    texfft_status (*run)(request *job);
} commands[] = {{"filter", filter}, {"descreen", descreen}, {"convolve", convolve},
                {"wiener", wiener}, {"lucy", lucy},         {"register", align},
                {"shift", shift},   {"spectrum", spectrum}, {"mri", mri}};

/* Reads or writes the picture that `key` describes, if the request has one. */
static void transfer(const request *job, const char *key, imaging_picture *picture, bool write)
{
    const json_t *item = json_object_get(job->in, key);
    if (!item)
        return;
    *picture = (imaging_picture){.width = (size_t)number(item, "width"),
                                 .height = (size_t)number(item, "height"),
                                 .channels = (size_t)number(item, "channels"),
                                 .sample = (imaging_sample)number(item, "sample"),
                                 .alpha = flag(item, "alpha"),
                                 .data = picture->data,
                                 .depth = (size_t)number(item, "depth"),
                                 .counts = flag(item, "counts"),
                                 .keep_gaps = flag(item, "keep_gaps"),
                                 .black = number(item, "black"),
                                 .white = number(item, "white")};
    const size_t bytes = imaging_picture_bytes(picture);
    if (!write)
        picture->data = malloc(bytes);
    FILE *file = fopen(json_string_value(json_object_get(item, "path")), write ? "wb" : "rb");
    if (!file || !picture->data ||
        (write ? fwrite(picture->data, 1, bytes, file) : fread(picture->data, 1, bytes, file)) !=
            bytes)
        abort();
    fclose(file);
}

static void serve(imaging *gpu, json_t *in)
{
    request job = {.gpu = gpu, .in = in};
    transfer(&job, "source", &job.source, false);
    transfer(&job, "other", &job.other, false);
    transfer(&job, "result", &job.result, false);
    texfft_status status = TEXFFT_ERROR_INVALID;
    for (size_t i = 0; i < TF_COUNT(commands); i++)
        if (strcmp(commands[i].name, json_string_value(json_object_get(in, "command"))) == 0)
            status = commands[i].run(&job);
    transfer(&job, "result", &job.result, true);
    job.out = job.out ? job.out : json_object();
    if (status != TEXFFT_OK)
        json_object_set_new(job.out, "error", json_string(texfft_last_error()));
    json_dumpf(job.out, stdout, 0);
    putchar('\n');
    fflush(stdout);
    json_decref(job.out);
    free(job.source.data);
    free(job.other.data);
    free(job.result.data);
}

/* With the argument "3.3" it lowers the OpenGL version, which leaves only the fragment engine.
 * With "compute" it takes that engine, which a software renderer otherwise does not. */
int main(int argc, char **argv)
{
    const bool old = argc > 1 && strcmp(argv[1], "3.3") == 0;
    const bool compute = argc > 1 && strcmp(argv[1], "compute") == 0;
    const imaging_desc desc = {.engine = compute ? TEXFFT_ENGINE_COMPUTE : TEXFFT_ENGINE_AUTO};
    common_gpu device;
    imaging *gpu = NULL;
    const bool ready =
        common_gpu_open(&device, &(texfft_context_desc){.limits.gl_version = old ? 33 : 0}) ==
            TEXFFT_OK &&
        imaging_create(&gpu, device.context, &desc) == TEXFFT_OK;
    if (!ready)
        fprintf(stderr, "%s\n", texfft_last_error());
    for (json_t *in; ready && (in = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(in))
        serve(gpu, in);
    imaging_destroy(gpu);
    common_gpu_close(&device);
    return !ready;
}
