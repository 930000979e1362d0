/* Serves the imaging functions to the Python tests: a line of JSON in, a line of JSON out, with
 * pixels in raw files. One process serves many requests, so each shader is compiled once. */
#include "common/gpu.h"
#include "gl/storage.h"
#include "imaging/register/register.h"
#include "imaging/restore/restore.h"
#include "imaging/tiles/planes.h"
#include "math/integer.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    imaging *gpu;
    json_t *in, *out, *progress;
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

static void triple(const request *job, const char *key, double values[3])
{
    for (size_t axis = 0; axis < 3; axis++)
        values[axis] = json_number_value(json_array_get(json_object_get(job->in, key), axis));
}

static imaging_kernel kernel_of(const request *job)
{
    imaging_kernel kernel = {.weights = job->other, .normalise = flag(job->in, "normalise")};
    triple(job, "sigma", kernel.sigma);
    return kernel;
}

static texfft_status convolve(request *job)
{
    const imaging_kernel kernel = kernel_of(job);
    return imaging_convolve(job->gpu, &job->source, &kernel, edge(job), &job->result);
}

static texfft_status deconvolve(request *job, imaging_method method)
{
    const imaging_kernel psf = kernel_of(job);
    const imaging_deconvolution how = {.method = method,
                                       .iterations = (int)number(job->in, "iterations"),
                                       .balance = number(job->in, "balance"),
                                       .edge = edge(job),
                                       .background = number(job->in, "background"),
                                       .psf_background_given =
                                           json_object_get(job->in, "psf_background") != NULL,
                                       .psf_background = number(job->in, "psf_background")};
    return imaging_deconvolve(job->gpu, &job->source, &psf, &how, &job->result);
}

static texfft_status wiener(request *job)
{
    return deconvolve(job, IMAGING_WIENER);
}

static texfft_status lucy(request *job)
{
    return deconvolve(job, IMAGING_LUCY);
}

static texfft_status psf_background(request *job)
{
    double level = 0;
    const texfft_status status = imaging_psf_background(&job->source, &level);
    job->out = json_pack("{sf}", "level", level);
    return status;
}

static texfft_status align(request *job)
{
    const int channel =
        json_object_get(job->in, "channel") ? (int)number(job->in, "channel") : IMAGING_ALL_COLOURS;
    imaging_match match;
    const texfft_status status =
        imaging_register(job->gpu, &job->source, &job->other, channel, &match);
    job->out = json_pack("{sf sf sf sf sb}", "dz", match.shift[0], "dy", match.shift[1], "dx",
                         match.shift[2], "confidence", match.confidence, "weak", match.weak);
    return status;
}

static texfft_status shift(request *job)
{
    const double by[] = {number(job->in, "dz"), number(job->in, "dy"), number(job->in, "dx")};
    return imaging_shift(job->gpu, &job->source, by, edge(job), &job->result);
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
                       &job->result);
}

static const struct {
    const char *name;
    texfft_status (*run)(request *job);
} commands[] = {{"filter", filter},     {"descreen", descreen},
                {"convolve", convolve}, {"wiener", wiener},
                {"lucy", lucy},         {"register", align},
                {"shift", shift},       {"spectrum", spectrum},
                {"mri", mri},           {"psf_background", psf_background}};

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

/* Keeps the reports, and cancels at the first that reaches "cancel_at". */
static bool on_progress(void *user, double done)
{
    const request *job = user;
    json_array_append_new(job->progress, json_real(done));
    return done < number(job->in, "cancel_at");
}

/* Takes up the request's "memory", "cancel_at" and "in_place". */
static void set_conditions(request *job)
{
    imaging *gpu = job->gpu;
    gpu->desc.memory = (size_t)number(job->in, "memory");
    if (gpu->desc.memory) {
        imaging_trim(gpu);
        imaging_drop_plans(gpu);
    }
    job->progress = json_object_get(job->in, "cancel_at") ? json_array() : NULL;
    imaging_set_progress(gpu, job->progress ? on_progress : NULL, job);
    if (!flag(job->in, "in_place"))
        return;
    const size_t bytes =
        tf_max(imaging_picture_bytes(&job->source), imaging_picture_bytes(&job->result));
    free(job->result.data);
    job->source.data = job->result.data = realloc(job->source.data, bytes);
    if (!job->source.data)
        abort();
}

static void serve(imaging *gpu, json_t *in)
{
    request job = {.gpu = gpu, .in = in};
    transfer(&job, "source", &job.source, false);
    transfer(&job, "other", &job.other, false);
    transfer(&job, "result", &job.result, false);
    set_conditions(&job);
    texfft_status status = TEXFFT_ERROR_INVALID;
    for (size_t i = 0; i < TF_COUNT(commands); i++)
        if (strcmp(commands[i].name, json_string_value(json_object_get(in, "command"))) == 0)
            status = commands[i].run(&job);
    transfer(&job, "result", &job.result, true);
    job.out = job.out ? job.out : json_object();
    if (status != TEXFFT_OK)
        json_object_set_new(job.out, "error", json_string(texfft_last_error()));
    /* Planes stay in the pool, so this is the most that the job ever held. */
    json_object_set_new(job.out, "gpu_bytes", json_integer((json_int_t)imaging_kept_bytes(gpu)));
    if (job.progress)
        json_object_set_new(job.out, "progress", job.progress);
    json_dumpf(job.out, stdout, 0);
    putchar('\n');
    fflush(stdout);
    json_decref(job.out);
    if (job.source.data != job.result.data)
        free(job.source.data);
    free(job.other.data);
    free(job.result.data);
}

/* With the argument "3.3" it lowers the OpenGL version, which leaves only the fragment engine.
 * With "compute" it takes that engine, which a software renderer otherwise does not. A second
 * argument lowers the side of a texture. */
int main(int argc, char **argv)
{
    const bool old = argc > 1 && strcmp(argv[1], "3.3") == 0;
    const bool compute = argc > 1 && strcmp(argv[1], "compute") == 0;
    const imaging_desc desc = {.engine = compute ? TEXFFT_ENGINE_COMPUTE : TEXFFT_ENGINE_AUTO};
    const texfft_context_desc limited = {
        .limits = {.gl_version = old ? 33 : 0,
                   .texture_side = argc > 2 ? strtoul(argv[2], NULL, 10) : 0}};
    common_gpu device;
    imaging *gpu = NULL;
    const bool ready = common_gpu_open(&device, &limited) == TEXFFT_OK &&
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
