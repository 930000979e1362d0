/* One case against FFTW for each path through the engine, on plain OpenGL 3.3. */
#include "math/integer.h"
#include "support/support.h"
#include "verify/check.h"

#include <stdio.h>

static void check_cases(const char *const *cases, size_t count, size_t texture_side)
{
    texfft_context *context = support_attach(
        &(texfft_context_desc){.flags = TEXFFT_CONTEXT_NO_EXTENSIONS,
                               .limits = {.gl_version = 33, .texture_side = texture_side}});
    for (size_t row = 0; row < count; row++) {
        char text[256];
        snprintf(text, sizeof text, "%s engine=fragment", cases[row]);
        assert_ok(verify_text(context, text));
    }
    texfft_context_destroy(context);
}

static void every_radix_and_bluestein(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "1",   "2x3x4",    "inverse 36x49",
        "143", "15x14x10", "inverse 1024",
        "157", "19x2x17",  "37x64 in.extent=5,9 out.extent=30,3",
    };
    check_cases(cases, TF_COUNT(cases), 0);
}

static void every_way_to_pack_real_data(void **state)
{
    (void)state;
    static const char *const cases[] = {
        /* Even and odd samples; neighbouring lines; three sequences; none. */
        "r2c 3x16 in-place",
        "c2r 3x16 in-place tight",
        "r2c 2",
        "c2r 2",
        "r2c 3x7",
        "c2r 3x2x7 skip=0,1,0",
        "c2r 8x1",
        "r2c 24x3 skip=1,0",
        "c2r 3 batch=3",
        "r2c 17",
        "c2r 17",
        "convolve-real 8x7 in.extent=5,3 out.extent=7,6",
        "convolve-real 17 mask",
    };
    check_cases(cases, TF_COUNT(cases), 0);
}

static void textures_and_strided_buffers(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "r2c 8x8 batch=7 in=rgba8 in.origin=3,2 out=rgba16f out.origin=1,4",
        "c2r 8x8 batch=5 in=rg32f out=rgba32f",
        "convolve-real 8x8 batch=3 per-batch correlate in-place in=rg32f kernel=rgba32f out=rg32f",
        ("dct3 3x4x5 batch=5 in=rgb16f:3d in.level=1 in.centred out=r11f_g11f_b10f:array "
         "out.layer=2"),
        "6 atlas tune in=rg32f:3d in.window=hann out=rg32f:3d out.level=1 out.centred",
        "8x8 batch=2 in=buffer in.offset=7 in.stride=1,1 out=buffer out.stride=2,25",
    };
    check_cases(cases, TF_COUNT(cases), 0);
}

static void large_data_with_fused_passes(void **state)
{
    (void)state;
    static const char *const cases[] = {"convolve-real 256x512 in=r8 kernel=texture out=texture"};
    check_cases(cases, TF_COUNT(cases), 0);
}

static void the_radix_2_schedule_takes_every_kind(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "inverse 4x8x16 batch=3 schedule=classic switch=1,0,2",
        "8x3x4 skip=0,1,0 schedule=classic",
        "r2c 8x16 schedule=classic switch=3,4",
        "c2r 8x16 schedule=classic switch=3,4",
        "convolve-real 8x16 schedule=classic switch=3,4",
        "inverse 16x16 in-place in=rgba32f out=rgba32f schedule=classic",
        "8x8 batch=2 in=rgba32f out=rgba32f schedule=balanced",
    };
    check_cases(cases, TF_COUNT(cases), 0);
}

static void data_beyond_one_texture_is_split(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "4096 in=buffer out=buffer",
        "r2c 64x128 in-place in=buffer out=buffer",
        "c2r 1024 in=buffer in.stride=3 out=buffer out.stride=2",
        "inverse 251",
        "dst3 1500 in.window=blackman",
        "64x64 schedule=classic switch=6,6",
    };
    check_cases(cases, TF_COUNT(cases), 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_radix_and_bluestein),
        cmocka_unit_test(every_way_to_pack_real_data),
        cmocka_unit_test(textures_and_strided_buffers),
        cmocka_unit_test(large_data_with_fused_passes),
        cmocka_unit_test(the_radix_2_schedule_takes_every_kind),
        cmocka_unit_test(data_beyond_one_texture_is_split),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
