/* The default run: one case for each feature, and for each thing that broke another library. */
#include "verify/suite.h"

#include "base/error.h"
#include "math/integer.h"
#include "verify/number.h"

enum { QUICK = true, SLOW = false };

static const struct {
    const char *group;
    bool quick;
    const char *text;
} fixed[] = {
    /* The radix-2 schedule: all lookup, all interpolated, mixed, and balanced by measurement. */
    {"methods", QUICK, "64x128 batch=2 schedule=classic switch=6,7 in=rgba32f out=rgba32f laws"},
    {"methods", QUICK, "64x128 batch=2 schedule=classic in=rgba32f out=rgba32f laws"},
    {"methods", SLOW, "inverse 512x256 schedule=classic switch=4,3 in=texture out=texture"},
    {"methods", SLOW, "16x4096 schedule=classic in=texture out=texture"},
    {"methods", SLOW, "128x128 schedule=balanced in=texture out=texture"},

    /* Odd sizes too, where a shift the wrong way differs from the right one. */
    {"laws", SLOW, "256x256 in=buffer out=buffer laws"},
    {"laws", QUICK, "15x21 laws"},
    {"laws", SLOW, "r2c 101 laws"},

    {"lengths", SLOW, "512x1024 in=buffer out=buffer"},
    {"lengths", SLOW, "30030 batch=2"},
    {"lengths", SLOW, "inverse 1331 batch=3"},
    {"lengths", SLOW, "2^18 in=buffer out=buffer"},
    {"lengths", SLOW, "inverse 8x12x10"},

    {"short-axes", SLOW, "1"},
    {"short-axes", QUICK, "1x11 batch=3"},
    {"short-axes", QUICK, "c2r 8x1"},
    {"short-axes", SLOW, "r2c 2x1x2"},
    /* Texels at a small constant minus a variable, which a driver has miscompiled. */
    {"short-axes", SLOW, "c2r 6 in=texture in.origin=1,0"},
    {"short-axes", SLOW, "convolve-real 12 kernel=texture"},

    {"primes", QUICK, "1256 batch=2"}, /* 8 * 157 */
    {"primes", SLOW, "inverse 17x19"},
    {"primes", SLOW, "70001"},

    /* Around the lengths at which a line stops fitting in shared memory. */
    {"two-passes", SLOW, "4096 batch=3"},
    {"two-passes", SLOW, "6144"},
    {"two-passes", SLOW, "inverse 8192"},
    {"two-passes", SLOW, "16384"},
    {"two-passes", SLOW, "16384x6"},

    {"real", SLOW, "r2c 60x135 in=buffer out=buffer laws"},
    {"real", SLOW, "r2c 6x15x10 laws"},
    {"real", QUICK, "r2c 6x10 batch=3 in-place"},
    {"real", SLOW, "c2r 6x9 batch=3 in-place"},
    {"real", SLOW, "r2c 5x9 batch=3 in-place tight in=buffer out=buffer"},
    {"real", SLOW, "c2r 5x10 batch=3 in-place tight in=buffer out=buffer"},
    /* The input is not Hermitian, and must survive. */
    {"real", SLOW, "c2r 24x40 in=buffer out=buffer"},

    {"layouts", SLOW, "12x20 batch=2 in.offset=7 in.stride=64,3 out.stride=2,25 out.distance=600"},
    {"layouts", SLOW, "5x18x7 skip=1,0,1 norm=ortho in-place in=buffer out=buffer"},
    {"layouts", SLOW, "32x48 norm=forward async in.extent=20,31 out.extent=9,48"},

    {"textures", QUICK, "r2c 20x36 batch=3 in=rgba8 in.origin=3,2 out=rgba32f out.origin=1,4"},
    {"textures", SLOW, "r2c 27x25 in=r16 out=buffer"},
    {"textures", SLOW, "inverse 32x30 batch=2 norm=ortho in=rgba16f out=rg16f"},

    {"layers", QUICK,
     "inverse 8x12 batch=5 in=rgba32f:array in.layer=2 out=rgba32f:array out.layer=1 "
     "out.origin=2,1"},
    {"layers", SLOW, "r2c 6x8x10 batch=2 in=texture:3d in.layer=1 out=texture:3d"},
    {"layers", SLOW, "8x6x4 in-place in=rg32f:3d out=rg32f:3d"},
    {"layers", SLOW,
     "convolve-real 4x6x8 batch=3 per-batch in=rg16f:array kernel=rgba32f:3d out=rg32f:3d"},
    {"layers", SLOW, "16 batch=4 in=texture:array out=rgba32f:3d"},

    {"levels", SLOW, "12x16 in=texture in.level=2 out=texture out.level=1"},
    {"levels", SLOW,
     "convolve 4x4x6 in=texture:3d in.level=1 kernel=texture kernel.level=3 out=texture:array "
     "out.level=2"},

    /* The input and the output in one texture: side by side, in two layers, and in two levels. */
    {"atlas", SLOW, "12x16 atlas in=texture out=texture out.origin=16,0"},
    {"atlas", SLOW, "r2c 12x16 batch=2 atlas in=rgba32f:array in.layer=1 out=rgba32f:array"},
    {"atlas", QUICK, "12x16 atlas in=rg16f in.level=2 out=rg16f"},
    {"atlas", SLOW, "dct2 4x6x8 atlas in=texture:3d out=texture:3d out.level=1"},
    {"atlas", SLOW, "8x8 atlas schedule=classic in=texture out=texture out.level=1"},

    /* Beside those of add_formats(). Complex values leave a third channel alone. */
    {"formats", SLOW, "6x8 batch=2 norm=ortho in=rgb32f out=r11f_g11f_b10f"},
    {"formats", SLOW, "r2c 6x8 batch=5 in=rgb16f:array"},
    {"formats", SLOW, "inverse 6x8 batch=3 norm=ortho out=srgb8_alpha8"},
    {"formats", SLOW,
     "6x8 norm=ortho in-place in=srgb8_alpha8:3d in.layer=1 in.level=1 out=srgb8_alpha8:3d "
     "out.level=1 out.layer=1 out.origin=3,1"},

    /* About one value in ten is too large for the format, and must be infinite. */
    {"overflow", SLOW, "convolve 256x256 norm=none out=rg16f"},
    {"overflow", SLOW, "convolve-real 256x256 batch=3 norm=none out=r11f_g11f_b10f"},
    {"overflow", SLOW, "convolve-real 256x256 batch=3 norm=none out=rgb16f"},
    {"overflow", SLOW, "convolve 256x256 norm=none schedule=classic switch=8,8 out=rg16f"},

    {"windows", QUICK, "r2c 15x20 in=rgba8 in.window=hann out=texture out.centred"},
    {"windows", SLOW, "6x5x16 skip=0,1,0 in.window=hamming in.extent=1,5,11"},
    {"windows", SLOW, "convolve-real 37 in.window=blackman in.centred"},
    {"windows", SLOW, "dct2 12x10 double in.window=hann"},

    /* Odd lengths, where fftshift differs from its inverse. */
    {"centred", SLOW, "5x7x9 out.centred"},
    {"centred", SLOW, "inverse 15x17 batch=2 in=rgba32f in.centred out=rgba32f out.centred"},
    {"centred", SLOW, "c2r 7x9 in-place in=buffer in.centred out=buffer out.centred"},
    {"centred", SLOW, "convolve-real 9x10 mask kernel=texture kernel.centred"},
    {"centred", SLOW, "convolve 9x15 in.centred kernel.centred"},

    /* Each type at an even and an odd length, which take different paths. */
    {"cosine", SLOW, "dct1 9x12 norm=ortho"},
    {"cosine", QUICK, "dct2 15x16 batch=3 norm=ortho in=rgba8 out=rgba32f"},
    {"cosine", QUICK, "dct3 12x9 norm=ortho in-place in=buffer out=buffer"},
    {"cosine", SLOW, "dct4 7x20 norm=forward"},
    {"cosine", SLOW, "dst1 8x11 norm=ortho"},
    {"cosine", SLOW, "dst2 6x5x8 norm=ortho in=texture:3d out=texture:array"},
    {"cosine", SLOW, "dst3 9x14 batch=2 norm=ortho in.extent=5,11 out.extent=8,3"},
    {"cosine", SLOW, "dst4 10x15 norm=none in.stride=40,2 out.stride=1,11"},
    {"cosine", SLOW, "dct2 1x2x1"},
    {"cosine", SLOW, "dct1 2x6 skip=0,1"},
    {"cosine", SLOW, "dct2 37x38"},
    {"cosine", SLOW, "dct3 512x512 in=texture out=texture"},
    {"cosine", SLOW, "dct2 2^18"},
    {"cosine", SLOW, "dct3 10x17 double norm=ortho"},

    {"convolution", SLOW, "convolve 64x60 in=buffer kernel=buffer out=buffer"},
    {"convolution", SLOW, "convolve 97 batch=3 correlate per-batch in-place"},
    {"convolution", QUICK,
     "convolve-real 40x48 batch=3 mask in=rgba16f kernel=texture out=rgba32f in.extent=33,41 "
     "out.extent=33,41"},

    {"double", QUICK, "16x12 double"},
    {"double", SLOW, "r2c 45x64 double in=buffer out=buffer laws"},
    {"double", SLOW, "inverse 1256 double"},

    {"splits", SLOW, "96x100 batch=2 in=buffer out=buffer texture-side=64 block-bytes=32768"},
    {"splits", SLOW, "r2c 9000 texture-side=128 shared-bytes=2048 threads=64 groups=3"},
    {"splits", SLOW, "inverse 20x24 engine=fragment in=buffer out=texture gl=33 no-extensions"},

    {"locale", QUICK, "inverse 35 norm=ortho decimal-comma"},
};

/* Each format is read and written, by a batch that fills some texels and leaves others in part. The
 * orthogonal transform keeps most results within 0 to 1, or below it. */
static texfft_status add_formats(verify_suite *suite)
{
    for (texfft_format format = TEXFFT_R8; (int)format <= VERIFY_LAST_FORMAT; format++) {
        verify_case test;
        TF_TRY(verify_case_parse(&test, "dct2 4x6 batch=7 norm=ortho out.origin=1,2"));
        test.plan.input.format = test.plan.output.format = format;
        test.plan.input.storage = TEXFFT_TEXTURE + (format + 1) % 3;
        test.plan.output.storage = TEXFFT_TEXTURE + (format + format / 3) % 3;
        TF_TRY(verify_suite_add(suite, "formats", test));
    }
    return TEXFFT_OK;
}

texfft_status verify_suite_add_fixed(verify_suite *suite, bool quick)
{
    for (size_t i = 0; i < TF_COUNT(fixed); i++) {
        verify_case test;
        TF_TRY(verify_case_parse(&test, fixed[i].text));
        if (fixed[i].quick || !quick)
            TF_TRY(verify_suite_add(suite, fixed[i].group, test));
    }
    return quick ? TEXFFT_OK : add_formats(suite);
}
