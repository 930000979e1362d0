/* The groups and their cases. Sizes are in C order, so a 1920 by 1080 picture is {1080, 1920}. */
#include "bench/groups.h"

#include "bench/contender.h"
#include "bench/report.h"

/* As many complex lines as fit in 256 MiB. */
#define LINES(length)                                                                              \
    {                                                                                              \
        TEXFFT_FORWARD, {length}, (1 << 25) / (length)                                             \
    }

static const bench_problem pow2_problems[] = {
    {TEXFFT_FORWARD, {1024, 1024}, 0}, {TEXFFT_FORWARD, {2048, 2048}, 0},
    {TEXFFT_FORWARD, {4096, 4096}, 0}, {TEXFFT_FORWARD, {8192, 8192}, 0},
    {TEXFFT_FORWARD, {256, 256}, 64},  {0},
};

static const bench_problem real_problems[] = {
    {TEXFFT_REAL_TO_COMPLEX, {2048, 2048}, 0},
    {TEXFFT_COMPLEX_TO_REAL, {2048, 2048}, 0},
    {TEXFFT_REAL_TO_COMPLEX, {4096, 4096}, 0},
    {TEXFFT_COMPLEX_TO_REAL, {4096, 4096}, 0},
    {TEXFFT_REAL_TO_COMPLEX, {1080, 1920}, 0},
    {TEXFFT_COMPLEX_TO_REAL, {1080, 1920}, 0},
    {TEXFFT_REAL_TO_COMPLEX, {2160, 3840}, 0},
    {TEXFFT_COMPLEX_TO_REAL, {2160, 3840}, 0},
    {0},
};

static const bench_problem awkward_problems[] = {
    {TEXFFT_FORWARD, {1080, 1920}, 0},
    {TEXFFT_FORWARD, {4000, 6000}, 0},
    {TEXFFT_FORWARD, {1411, 1411}, 0},
    {TEXFFT_FORWARD, {1009, 1009}, 0},
    {TEXFFT_FORWARD, {2310, 2310}, 0},
    {TEXFFT_FORWARD, {3001, 4099}, 0},
    {0},
};

static const bench_problem line_problems[] = {
    {TEXFFT_FORWARD, {1 << 20}, 0},
    {TEXFFT_FORWARD, {1 << 24}, 0},
    LINES(256),
    LINES(1000),
    LINES(1331),
    LINES(4096),
    {TEXFFT_FORWARD, {256, 256, 256}, 0},
    {0},
};

static const bench_problem convolution_problems[] = {
    {TEXFFT_REAL_CONVOLUTION, {1024, 1024}, 0},
    {TEXFFT_REAL_CONVOLUTION, {2048, 2048}, 0},
    {TEXFFT_REAL_CONVOLUTION, {4096, 4096}, 0},
    {TEXFFT_REAL_CONVOLUTION, {2160, 3840}, 0},
    {TEXFFT_COMPLEX_CONVOLUTION, {1024, 1024}, 0},
    {TEXFFT_COMPLEX_CONVOLUTION, {2048, 2048}, 0},
    {TEXFFT_COMPLEX_CONVOLUTION, {4096, 4096}, 0},
    {TEXFFT_COMPLEX_CONVOLUTION, {2160, 3840}, 0},
    {0},
};

static const bench_problem small_problems[] = {
    {TEXFFT_FORWARD, {128, 128}, 0},
    {TEXFFT_FORWARD, {256, 256}, 0},
    {TEXFFT_FORWARD, {512, 512}, 0},
    {TEXFFT_FORWARD, {1024, 1024}, 0},
    {TEXFFT_FORWARD, {64, 64, 64}, 0},
    {TEXFFT_REAL_TO_COMPLEX, {512, 512}, 0},
    {TEXFFT_FORWARD, {256, 256}, 8},
    {TEXFFT_FORWARD, {512, 512}, 8},
    {TEXFFT_FORWARD, {16, 16}, 65536},
    {TEXFFT_FORWARD, {32, 32}, 16384},
    {0},
};

static const bench_problem volume_problems[] = {
    {TEXFFT_FORWARD, {128, 128, 128}, 0},
    {TEXFFT_FORWARD, {512, 512, 512}, 0},
    {TEXFFT_REAL_TO_COMPLEX, {256, 256, 256}, 0},
    {TEXFFT_REAL_TO_COMPLEX, {64, 1024, 1024}, 0},
    {TEXFFT_REAL_CONVOLUTION, {64, 1024, 1024}, 0},
    {TEXFFT_REAL_CONVOLUTION, {250, 400, 420}, 0},
    {0},
};

static const bench_problem large_problems[] = {
    {TEXFFT_FORWARD, {16384, 16384}, 0},
    {TEXFFT_FORWARD, {1 << 26}, 0},
    {0},
};

static const bench_problem cosine_problems[] = {
    {TEXFFT_DCT2, {2048, 2048}, 0},
    {TEXFFT_DCT3, {2048, 2048}, 0},
    {TEXFFT_DCT2, {4096, 4096}, 0},
    {TEXFFT_DCT3, {4096, 4096}, 0},
    {TEXFFT_DCT2, {1080, 1920}, 0},
    {TEXFFT_DCT3, {1080, 1920}, 0},
    {TEXFFT_DCT2, {256, 256, 256}, 0},
    {TEXFFT_DCT3, {256, 256, 256}, 0},
    {0},
};

const bench_group bench_groups[] = {
    {"pow2", "complex, powers of two", pow2_problems, NULL},
    {"real", "real to complex, and back", real_problems, NULL},
    {"awkward", "complex, other sizes", awkward_problems, NULL},
    {"line", "long lines, batches of lines, and a volume", line_problems, NULL},
    {"convolution", "forward, multiply and inverse", convolution_problems, NULL},
    {"small", "small pictures, alone and in batches", small_problems, NULL},
    {"volume", "three dimensions", volume_problems, NULL},
    {"large", "a picture of 2 GiB, and a line of 2^26", large_problems, NULL},
    {"random", "32 sizes of every Fourier kind and rank, from --seed", NULL, bench_run_random},
    {"texture", "texture to texture, beside buffer to buffer", NULL, bench_run_texture},
    {"cosine", "cosine transforms 2 and 3, beside the real transform", cosine_problems, NULL},
    {"fragment", "the fragment engine, tuned and classic", NULL, bench_run_fragment},
    {"transfer", "to and from host memory", NULL, bench_run_transfer},
    {"planning", "with a warm cache, and an empty one", NULL, bench_run_planning},
    {"edit", "one edit in the window: the mask and the inverse", NULL, bench_run_edit},
    {NULL, NULL, NULL, NULL},
};

texfft_status bench_run_group(bench_session *session, const bench_group *group)
{
    session->group = group->name;
    if (group->run)
        TF_TRY(group->run(session));
    for (const bench_problem *problem = group->problems; problem && problem->size[0]; problem++)
        TF_TRY(bench_compare(session, problem));
    bench_report_means(session);
    return TEXFFT_OK;
}
