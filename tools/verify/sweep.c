/* The cases that --full adds. */
#include "verify/suite.h"

#include "base/error.h"
#include "math/integer.h"
#include "verify/values.h"

#include <math.h>

enum { LONGEST_SWEPT = 2048, LARGER_SHAPES = 64, RANDOM_CASES = 128, EVERY_TYPE_UP_TO = 20 };

static verify_case on_buffers(texfft_kind kind, int rank)
{
    const texfft_layout buffer = {.storage = TEXFFT_BUFFER};
    return (verify_case){
        .plan = {.rank = rank, .kind = kind, .input = buffer, .output = buffer},
    };
}

/* Each length runs as a complex transform on both engines, and as a real one on the fragment
 * engine. The compute engine compiles for each plan, so it samples the real and double ones. */
static texfft_status add_length(verify_suite *suite, size_t length, uint64_t *seed)
{
    const uint64_t bits = verify_random(seed);
    verify_case test = on_buffers(bits & 1 ? TEXFFT_INVERSE : TEXFFT_FORWARD, 1);
    test.plan.size[0] = length;
    test.plan.batch = 3;
    TF_TRY(verify_suite_add(suite, "every-length", test));

    test.plan.kind = bits & 2 ? TEXFFT_COMPLEX_TO_REAL : TEXFFT_REAL_TO_COMPLEX;
    const bool sampled = length <= 32 || (bits >> 8) % 16 == 0;
    test.plan.engine = sampled ? TEXFFT_ENGINE_AUTO : TEXFFT_ENGINE_FRAGMENT;
    TF_TRY(verify_suite_add(suite, "every-length", test));
    if ((bits >> 16) % 32 != 0)
        return TEXFFT_OK;
    test.plan.kind = (texfft_kind)((bits >> 32) % 4);
    test.plan.engine = TEXFFT_ENGINE_COMPUTE;
    test.plan.precision = TEXFFT_DOUBLE;
    return verify_suite_add(suite, "double", test);
}

/* The short lengths run as every cosine and sine transform on both engines. The others run as one,
 * which the compute engine samples. */
static texfft_status add_cosine_length(verify_suite *suite, size_t length, uint64_t *seed)
{
    const uint64_t bits = verify_random(seed);
    const bool every = length <= EVERY_TYPE_UP_TO;
    for (texfft_kind kind = TEXFFT_DCT1; kind <= TEXFFT_DST4; kind++) {
        if (every ? kind == TEXFFT_DCT1 && length == 1 : kind != TEXFFT_DCT1 + bits % 8)
            continue;
        verify_case test = on_buffers(kind, 1);
        test.plan.size[0] = length;
        test.plan.batch = 3;
        test.plan.norm = (texfft_norm)(verify_random(seed) % (TEXFFT_NORM_NONE + 1));
        test.plan.engine =
            every || (bits >> 8) % 8 == 0 ? TEXFFT_ENGINE_AUTO : TEXFFT_ENGINE_FRAGMENT;
        TF_TRY(verify_suite_add(suite, "every-cosine", test));
    }
    return TEXFFT_OK;
}

static size_t next_prime(size_t n)
{
    while (tf_least_factor(n) != n)
        n++;
    return n;
}

/* A power of two, a prime and a mixed length in each octave: error must not climb with length. */
static texfft_status add_octaves(verify_suite *suite)
{
    for (size_t length = 32; length <= 1 << 22; length *= 2) {
        verify_case test = on_buffers(TEXFFT_FORWARD, 1);
        test.plan.batch = length < 4096 ? 4096 / length : 0;
        const size_t lengths[] = {length, next_prime(length / 8 * 5),
                                  tf_next_smooth(length / 4 * 3 + 1, TF_LARGEST_RADIX_PRIME)};
        for (size_t i = 0; i < TF_COUNT(lengths); i++) {
            test.plan.size[0] = lengths[i];
            test.plan.precision = TEXFFT_SINGLE;
            TF_TRY(verify_suite_add(suite, "octaves", test));
            test.plan.precision = TEXFFT_DOUBLE;
            if (i < 2 && tf_log2_ceil(length) % 2 == 0 && length <= 1 << 20)
                TF_TRY(verify_suite_add(suite, "octaves", test));
        }
    }
    return TEXFFT_OK;
}

/* From 2^12 to 2^20 values, shared unevenly between the axes. */
static verify_case draw_larger(size_t index, uint64_t *seed)
{
    verify_case test = on_buffers(verify_kind_in_turn(index), 1 + (int)(verify_random(seed) % 3));
    double octaves = 12 + (double)(verify_random(seed) % 800) / 100;
    for (int axis = 0; axis < test.plan.rank; axis++) {
        const int left = test.plan.rank - axis;
        const double unevenness = 0.6 + (double)(verify_random(seed) % 80) / 100;
        const double share = left == 1 ? octaves : octaves / left * unevenness;
        const size_t length = (size_t)exp2(share);
        test.plan.size[axis] =
            verify_random(seed) % 3 ? tf_next_smooth(length, TF_LARGEST_RADIX_PRIME) : length;
        octaves -= share;
    }
    test.plan.flags = verify_random(seed) % 3 ? 0 : TEXFFT_PLAN_IN_PLACE;
    return test;
}

static const char *const large[] = {
    "r2c 4000x6000 in=r8 out=buffer",
    "inverse 4000x6000 in-place in=buffer out=buffer",
    "c2r 2160x3840 in-place in=buffer out=buffer",
    "convolve-real 1080x1920 batch=3 in=rgba8 kernel=texture out=rgba32f",
    "convolve 1411x1411 in=buffer kernel=buffer out=buffer",
    "2048x2048 in=texture out=texture",
    "2048x2048 schedule=classic in=texture out=texture",
    "128x128x128 in=buffer out=buffer",
    "r2c 1000003",
    "inverse 17x4099",
    "6144x6",
    "dct2 2160x3840 norm=ortho in=buffer out=buffer",
    "dct3 2048x2048 in=texture out=texture",
    "dct2 128x128x128 in-place in=texture:3d out=texture:3d",
    "dst1 2^20",
    "dct4 1000003",
    "dct1 262145 double",
    "inverse 256x256 batch=16 in=rgba32f:array in.centred out=rgba16f:array",
    "convolve-real 1536x2560 batch=3 in=r11f_g11f_b10f in.extent=1080,1920 out=r11f_g11f_b10f",
    "r2c 300x451 in=buffer out=buffer laws",
    "inverse 16 batch=300000 in=buffer out=buffer",
};

texfft_status verify_suite_add_sweep(verify_suite *suite, uint64_t seed)
{
    uint64_t stream = seed;
    for (size_t length = 1; length <= LONGEST_SWEPT; length++)
        TF_TRY(add_length(suite, length, &stream));
    for (size_t length = 1; length <= LONGEST_SWEPT; length++)
        TF_TRY(add_cosine_length(suite, length, &stream));
    TF_TRY(add_octaves(suite));
    for (size_t i = 0; i < LARGER_SHAPES; i++)
        TF_TRY(verify_suite_add(suite, "larger", draw_larger(i, &stream)));
    /* Enough of each kind in double that each of eight shards gets one. */
    for (size_t i = 0; i < (size_t)8 * VERIFY_KINDS; i++) {
        verify_case test = on_buffers((texfft_kind)(i % VERIFY_KINDS), 2);
        test.plan.precision = TEXFFT_DOUBLE;
        test.plan.size[0] = tf_next_smooth(2 + verify_random(&stream) % 100, 7);
        test.plan.size[1] = 2 + verify_random(&stream) % 200;
        TF_TRY(verify_suite_add(suite, "double", test));
    }
    TF_TRY(verify_suite_add_random(suite, &(verify_deck){.seed = seed}, RANDOM_CASES));
    TF_TRY(verify_suite_add_random(suite, &(verify_deck){.seed = ~seed, .low_limits = true},
                                   RANDOM_CASES));
    for (size_t i = 0; i < TF_COUNT(large); i++) {
        verify_case test;
        TF_TRY(verify_case_parse(&test, large[i]));
        TF_TRY(verify_suite_add(suite, "large", test));
    }
    return TEXFFT_OK;
}
