/* The panes' shaders and the stepped transform, in a headless context. */
#include "gl/storage.h"
#include "gpu/butterflies.h"
#include "gpu/paint.h"
#include "support/support.h"

#include <math.h>

enum { SIDE = 63 }; /* Odd, so that the spectrum's centre is easy to get wrong. */

typedef struct canvas {
    view_painter painter;
    GLuint texture;
    float texels[SIDE][SIDE];
} canvas;

/* Uploads the texels, and paints them to fill a square pane. */
static void paint(canvas *on, paint_request request, double pane_side)
{
    const view_rect pane = {0, 0, pane_side, pane_side};
    bool changed = false;
    glDeleteTextures(1, &on->texture);
    assert_ok(tf_texture_create(on->painter.device, TEXFFT_R32F, SIDE, SIDE, on->texels[0],
                                &on->texture));
    request.first = request.second = on->texture;
    paint_place(&request, pane, pane);
    assert_ok(painter_paint(&on->painter, PANE_SPECTRUM, &request, &changed));
    assert_true(changed);
    changed = false;
    assert_ok(painter_paint(&on->painter, PANE_SPECTRUM, &request, &changed));
    assert_false(changed);
}

/* CIE lightness from 0 to 1, which shares no formula with the colour map's Oklab. */
static double lightness_at(const view_painter *painter, int x, int y)
{
    static const double weights[] = {0.2126, 0.7152, 0.0722};
    float texel[4];
    double luminance = 0;
    painter_read(painter, painter->pane[PANE_SPECTRUM].texture, x, y, texel);
    for (int i = 0; i < 3; i++)
        luminance += weights[i] * (texel[i] <= 0.04045 ? texel[i] / 12.92
                                                       : pow((texel[i] + 0.055) / 1.055, 2.4));
    return luminance > 0.008856 ? 1.16 * cbrt(luminance) - 0.16 : 9.033 * luminance;
}

static void finish(canvas *on)
{
    glDeleteTextures(1, &on->texture);
    painter_destroy(&on->painter);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void the_colour_map_brightens_evenly(void **state)
{
    canvas on = {0};
    painter_create(&on.painter, *state);
    for (int x = 0; x < SIDE; x++)
        on.texels[0][x] = (float)x / (SIDE - 1);
    paint(&on, (paint_request){.kind = PAINT_SPECTRUM}, SIDE);
    for (int x = 0; x < SIDE; x++) {
        assert_at_most(fabs(lightness_at(&on.painter, x, 0) - on.texels[0][x]), 0.07);
        assert_true(x == 0 ||
                    lightness_at(&on.painter, x, 0) > lightness_at(&on.painter, x - 1, 0));
    }
    finish(&on);
}

static void a_peak_stays_bright_and_in_place_when_shrunk(void **state)
{
    canvas on = {0};
    painter_create(&on.painter, *state);
    on.texels[SIDE / 2 - 14][SIDE / 2 + 21] = 1; /* fx = 3/9 and fy = -2/9. */
    paint(&on, (paint_request){.kind = PAINT_SPECTRUM}, 9);
    for (int y = 0; y < 9; y++)
        for (int x = 0; x < 9; x++)
            assert_at_most(fabs(lightness_at(&on.painter, x, y) - (x == 7 && y == 2)), 0.05);
    finish(&on);
}

static void a_fine_screen_shrinks_to_plain_grey(void **state)
{
    canvas on = {0};
    const paint_request request = {
        .kind = PAINT_PICTURE, .channels = {0, -1}, .levels = {PAINT_AS_IT_IS, PAINT_AS_IT_IS}};
    float texel[4];
    painter_create(&on.painter, *state);
    for (int i = 0; i < SIDE * SIDE; i++)
        on.texels[i / SIDE][i % SIDE] = (float)(i % 2);
    paint(&on, request, SIDE);
    for (int x = 0; x < SIDE; x++) {
        painter_read(&on.painter, on.painter.pane[PANE_SPECTRUM].texture, x, 3, texel);
        assert_true(texel[1] == on.texels[3][x]);
    }
    paint(&on, request, 20);
    for (int x = 0; x < 20; x++) {
        painter_read(&on.painter, on.painter.pane[PANE_SPECTRUM].texture, x, x, texel);
        assert_at_most(fabs(texel[1] - 0.5), 0.02);
    }
    finish(&on);
}

/* What the window says of each texel, that it is a + w b from the stage before, must be so. */
static void each_stage_follows_from_its_lookup_texture(void **state)
{
    enum { WIDTH = 8, HEIGHT = 4, STAGES = 5 };
    float samples[5][11], before[HEIGHT][WIDTH][4], entry[4], got[4];
    uint64_t seed = 2;
    support_fill_floats(&seed, samples[0], sizeof samples / sizeof(float));
    view_painter painter;
    view_butterflies butterflies = {0};
    painter_create(&painter, *state);
    const imaging_picture page = {11, 5, 1, IMAGING_FLOAT32, false, .data = samples};
    assert_ok(butterflies_load(&butterflies, *state, &page, (double[]){0, 1}));

    for (int count = 1; count <= STAGES; count++) {
        const GLuint source = count == 1 ? butterflies.input : butterflies.last.texture;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            painter_read(&painter, source, i % WIDTH, i / WIDTH, before[i / WIDTH][i % WIDTH]);
        assert_true(count > 1 || before[2][3][0] == samples[2][4]);
        assert_ok(butterflies_run(&butterflies, (int[]){30, 2}, count));
        const texfft_stage *stage = &butterflies.last;
        const bool along_x = stage->axis == AXIS_X;
        assert_int_equal(along_x, count <= 3);
        assert_int_equal(stage->interpolated, count == 3);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            const int x = i % WIDTH, y = i / WIDTH;
            painter_read(&painter, stage->lookup_texture, along_x ? x : y, stage->index, entry);
            painter_read(&painter, stage->texture, x, y, got);
            const float *a = along_x ? before[y][(int)entry[0]] : before[(int)entry[0]][x];
            const float *b = along_x ? before[y][(int)entry[1]] : before[(int)entry[1]][x];
            assert_at_most(hypotf(a[0] + entry[2] * b[0] - entry[3] * b[1] - got[0],
                                  a[1] + entry[2] * b[1] + entry[3] * b[0] - got[1]),
                           1e-4);
        }
    }
    butterflies_free(&butterflies);
    painter_destroy(&painter);
}

static void stages_and_tables_show_their_values(void **state)
{
    canvas on = {0};
    painter_create(&on.painter, *state);
    on.texels[1][40] = 40;
    paint(&on, (paint_request){.kind = PAINT_STAGE, .value = {1, 0, SIDE, SIDE}}, SIDE);
    assert_true(lightness_at(&on.painter, 40, 1) > 0.95);
    assert_true(lightness_at(&on.painter, 41, 1) < 0.05);
    paint(&on, (paint_request){.kind = PAINT_LOOKUP, .value = {1, 3, SIDE, 0}}, SIDE);
    assert_true(lightness_at(&on.painter, 40, 10) > 0.6);
    assert_true(lightness_at(&on.painter, 40, 3) < 0.2);
    finish(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_colour_map_brightens_evenly),
        cmocka_unit_test(a_peak_stays_bright_and_in_place_when_shrunk),
        cmocka_unit_test(a_fine_screen_shrinks_to_plain_grey),
        cmocka_unit_test(each_stage_follows_from_its_lookup_texture),
        cmocka_unit_test(stages_and_tables_show_their_values),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
