/* One edit in the window: the mask and the inverse transforms of a resident 8-bit picture, in the
 * default edge mode, with no drawing. Notches are timed apart, since they cost a second inverse. */
#include "bench/bench.h"

#include "common/opengl.h"
#include "gl/state.h"
#include "imaging/filter/session.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>

static const double cutoff = 0.1;

/* Rounding the picture and the result to 8 bits alone gives about 3e-3, and no filtering 0.2. */
static const double error_bound = 6e-3;

/* The picture is a sum of these standing waves. Each continues smoothly across a mirrored edge, so
 * a low-pass only scales it, and the exact result is known. */
static const struct {
    double fx, fy, amplitude;
} waves[] = {{0.01, 0.02, 0.15}, {0.08, 0.06, 0.15}, {0.3, 0.1, 0.15}};

static const imaging_notch notches[] = {
    {.fx = 0.2, .fy = 0.4, .radius = 0.004},
    {.fx = -0.4, .fy = 0.3, .radius = 0.004},
    {.fx = 0.45, .fy = 0.2, .radius = 0.004},
    {.fx = -0.1, .fy = 0.35, .radius = 0.004},
};

typedef struct edit_case {
    imaging_picture picture;
    double *along[2]; /* The waves' factors: [wave][x] and [wave][y]. */
    double gain[TF_COUNT(waves)];
    imaging_recipe recipe;
    imaging_session *session;
} edit_case;

static double exact_sample(const edit_case *edit, size_t index, bool filtered)
{
    const size_t width = edit->picture.width, height = edit->picture.height;
    const size_t channel = index % edit->picture.channels, pixel = index / edit->picture.channels;
    double sum = 0;
    for (size_t i = 0; i < TF_COUNT(waves); i++)
        sum += waves[i].amplitude * (filtered ? edit->gain[i] : 1) * (i + 1 == channel ? -1 : 1) *
               edit->along[0][i * width + pixel % width] *
               edit->along[1][i * height + pixel / width];
    return UINT8_MAX * (0.5 + sum);
}

static texfft_status make_picture(edit_case *edit)
{
    imaging_picture *picture = &edit->picture;
    const size_t sides[2] = {picture->width, picture->height};
    const size_t count = picture->width * picture->height * picture->channels;
    picture->data = malloc(count);
    edit->along[0] = calloc(sides[0], TF_COUNT(waves) * sizeof(double));
    edit->along[1] = calloc(sides[1], TF_COUNT(waves) * sizeof(double));
    if (!picture->data || !edit->along[0] || !edit->along[1])
        return TF_OUT_OF_MEMORY();
    for (size_t i = 0; i < TF_COUNT(waves); i++) {
        double frequency[2] = {waves[i].fx, waves[i].fy};
        for (int axis = 0; axis < 2; axis++) {
            const double period = 2 * (double)sides[axis]; /* Of the mirrored picture. */
            frequency[axis] = round(frequency[axis] * period) / period;
            for (size_t n = 0; n < sides[axis]; n++)
                edit->along[axis][i * sides[axis] + n] =
                    cos(2 * M_PI * frequency[axis] * ((double)n + 0.5));
        }
        edit->gain[i] = 1 / (1 + pow(hypot(frequency[0], frequency[1]) / cutoff, 4));
    }
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)picture->data)[i] = (uint8_t)lround(exact_sample(edit, i, false));
    return TEXFFT_OK;
}

/* Each run moves the ring a hair, as a drag would, so that nothing can be reused. */
static bool run_edit(void *user)
{
    edit_case *edit = user;
    double *ring = &edit->recipe.passes[0].cutoff;
    *ring = *ring == cutoff ? cutoff * (1 + 1e-6) : cutoff;
    return imaging_session_apply(edit->session, &edit->recipe) == TEXFFT_OK;
}

/* Reads the very texture that the timed runs wrote, over the picture's own samples. */
static double measure_error(const bench_session *session, edit_case *edit)
{
    const imaging_picture *picture = &edit->picture;
    tf_state saved;
    tf_state_enter(tf_context_device(session->context), TF_STATE_TEXTURES | TF_STATE_TRANSFER,
                   &saved);
    glBindTexture(GL_TEXTURE_2D, imaging_session_result(edit->session));
    glGetTexImage(GL_TEXTURE_2D, 0, picture->channels == 1 ? GL_RED : GL_RGB, GL_UNSIGNED_BYTE,
                  picture->data);
    tf_state_leave(&saved);
    double wrong = 0, whole = 0;
    for (size_t i = 0; i < picture->width * picture->height * picture->channels; i++) {
        const double exact = exact_sample(edit, i, true);
        const double difference = ((const uint8_t *)picture->data)[i] - exact;
        wrong += difference * difference;
        whole += exact * exact;
    }
    return sqrt(wrong / whole);
}

static texfft_status measure(const bench_session *session, edit_case *edit, size_t notch_count,
                             bench_record *record)
{
    TF_TRY(make_picture(edit));
    TF_TRY(imaging_recipe_add_pass(&edit->recipe, (imaging_pass){.cutoff = cutoff}));
    for (size_t i = 0; i < notch_count; i++)
        TF_TRY(imaging_recipe_add_notch(&edit->recipe, notches[i]));
    TF_TRY(imaging_session_create(&edit->session, session->context,
                                  &(imaging_desc){.engine = session->engine}, &edit->picture,
                                  NULL));
    TF_TRY(imaging_session_apply(edit->session, &edit->recipe));

    record->us[BENCH_TEXFFT] = bench_time(session, run_edit, bench_finish_gl, edit);
    if (record->us[BENCH_TEXFFT] == 0)
        return TF_FAIL(TEXFFT_ERROR_DRIVER, "an edit failed: %s", texfft_last_error());
    imaging_times times;
    imaging_session_times(edit->session, true, &times);
    record->extras[0].key = "mask_us";
    record->extras[0].value = 1e6 * times.mask;
    record->extras[1].key = "inverse_us";
    record->extras[1].value = 1e6 * times.inverse;
    record->error = measure_error(session, edit);
    if (!(record->error <= error_bound))
        return TF_FAIL(TEXFFT_ERROR_DRIVER, "the error is %.2g, above %.2g", record->error,
                       error_bound);
    return TEXFFT_OK;
}

texfft_status bench_run_edit(bench_session *session)
{
    static const imaging_picture pictures[] = {
        {.width = 512, .height = 512, .channels = 1},
        {.width = 3840, .height = 2160, .channels = 3},
    };
    for (size_t i = 0; i < 2 * TF_COUNT(pictures); i++) {
        edit_case edit = {.picture = pictures[i / 2]};
        const size_t width = edit.picture.width, height = edit.picture.height;
        bench_record record = {0};
        snprintf(record.name, sizeof record.name, "%zux%zu %s, %s", width, height,
                 edit.picture.channels == 1 ? "grey" : "colour", i % 2 ? "notches" : "low-pass");
        if (!bench_wants(session, record.name, width * height * edit.picture.channels))
            continue;
        const texfft_status status = measure(session, &edit, i % 2 * TF_COUNT(notches), &record);
        imaging_session_destroy(edit.session);
        imaging_recipe_free(&edit.recipe);
        free(edit.along[0]);
        free(edit.along[1]);
        free(edit.picture.data);
        TF_TRY(bench_report(session, status, &record));
    }
    return TEXFFT_OK;
}
