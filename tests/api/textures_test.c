/* What the verifier does not try with textures: refusals, the host's own parameters, exact
 * overflow, and epilogues. The argument is the engine, "fragment" or "compute". */
#include "api/epilogue.h"
#include "gl/format.h"
#include "math/integer.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

enum { SIDE = 8, LAYERS = 4, LEVELS = 3, NUMBERS = 4 * SIDE * SIDE * LAYERS };

static texfft_engine engine;

static GLenum target_of(texfft_storage storage)
{
    return storage == TEXFFT_TEXTURE         ? GL_TEXTURE_2D
           : storage == TEXFFT_TEXTURE_ARRAY ? GL_TEXTURE_2D_ARRAY
                                             : GL_TEXTURE_3D;
}

/* Every channel of level l holds value + l. It stays bound. */
static texfft_data make_texture(texfft_storage storage, GLint internal, float value)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(target_of(storage), name);
    for (int level = 0; level < LEVELS; level++) {
        float texels[NUMBERS];
        for (size_t i = 0; i < NUMBERS; i++)
            texels[i] = value + (float)level;
        const int side = SIDE >> level;
        if (storage == TEXFFT_TEXTURE)
            glTexImage2D(GL_TEXTURE_2D, level, internal, side, side, 0, GL_RGBA, GL_FLOAT, texels);
        else
            glTexImage3D(target_of(storage), level, internal, side, side,
                         storage == TEXFFT_TEXTURE_3D ? LAYERS >> level : LAYERS, 0, GL_RGBA,
                         GL_FLOAT, texels);
    }
    return texfft_texture(name);
}

static const float *read_level(texfft_storage storage, texfft_data texture, int level)
{
    static float texels[NUMBERS];
    glBindTexture(target_of(storage), texture.name);
    glGetTexImage(target_of(storage), level, GL_RGBA, GL_FLOAT, texels);
    return texels;
}

/* A 2x2 complex transform. */
static texfft_status run(void **state, texfft_layout from, texfft_layout to, texfft_data input,
                         texfft_data output)
{
    const texfft_plan_desc desc = {
        .rank = 2, .size = {2, 2}, .engine = engine, .input = from, .output = to};
    texfft_plan *plan = NULL;
    texfft_status status = texfft_plan_create(*state, &plan, &desc);
    if (status == TEXFFT_OK)
        status = texfft_execute(plan, input, output);
    texfft_plan_destroy(plan);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return status;
}

static void only_a_real_overlap_is_refused(void **state)
{
    const texfft_data atlas = make_texture(TEXFFT_TEXTURE_ARRAY, GL_RG32F, 1);
    const texfft_layout middle = {.storage = TEXFFT_TEXTURE_ARRAY, .origin = {2, 2}, .layer = 1};
    for (int layer = 0; layer < 3; layer++) {
        for (size_t place = 0; place < 25; place++) {
            const size_t x = place % 5, y = place / 5;
            const texfft_layout other = {
                .storage = TEXFFT_TEXTURE_ARRAY, .origin = {x, y}, .layer = layer};
            const texfft_status status = run(state, middle, other, atlas, atlas);
            if (layer == 1 && x % 4 != 0 && y % 4 != 0)
                assert_refused(status, TEXFFT_ERROR_INVALID, "overlap");
            else
                assert_ok(status);
        }
    }
    glDeleteTextures(1, &atlas.name);
}

static void a_mismatch_is_named(void **state)
{
    const texfft_data input = make_texture(TEXFFT_TEXTURE, GL_RG32F, 1);
    const texfft_layout flat = {.storage = TEXFFT_TEXTURE};
    const struct {
        texfft_storage storage;
        GLint internal;
        texfft_layout layout;
        const char *words;
    } rows[] = {
        {TEXFFT_TEXTURE, GL_R11F_G11F_B10F, flat,
         "is GL_R11F_G11F_B10F, but output.format is GL_RG32F"},
        {TEXFFT_TEXTURE, GL_RG16_SNORM, flat, "is GL_RG16_SNORM, but"},
        {TEXFFT_TEXTURE,
         GL_RGB8,
         {.storage = TEXFFT_TEXTURE, .format = TEXFFT_RGBA8},
         "is GL_RGB8, but output.format is GL_RGBA8"},
        {TEXFFT_TEXTURE, GL_RG32F, {.storage = TEXFFT_TEXTURE, .level = 3}, "has no level 3"},
        {TEXFFT_TEXTURE,
         GL_RG32F,
         {.storage = TEXFFT_TEXTURE, .origin = {1}, .level = 2},
         "level 2 is 2x2, but the plan needs 3x2"},
        {TEXFFT_TEXTURE_3D,
         GL_RG32F,
         {.storage = TEXFFT_TEXTURE_3D, .level = 1, .layer = 2},
         "has 2 layers, but the plan needs 3"},
    };
    for (size_t i = 0; i < TF_COUNT(rows); i++) {
        const texfft_data output = make_texture(rows[i].storage, rows[i].internal, 0);
        assert_refused(run(state, flat, rows[i].layout, input, output), TEXFFT_ERROR_INVALID,
                       rows[i].words);
        glDeleteTextures(1, &output.name);
    }
    assert_refused(
        run(state, flat, (texfft_layout){.storage = TEXFFT_TEXTURE, .level = 30}, input, input),
        TEXFFT_ERROR_UNSUPPORTED, "at level 30");
    assert_refused(run(state, flat,
                       (texfft_layout){.storage = TEXFFT_TEXTURE_ARRAY, .layer = 1 << 20}, input,
                       input),
                   TEXFFT_ERROR_UNSUPPORTED, "1048577 layers");

    glBindTexture(GL_TEXTURE_2D, input.name);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RG32F, 5, 4, 0, GL_RG, GL_FLOAT, NULL);
    assert_refused(
        run(state, (texfft_layout){.storage = TEXFFT_TEXTURE, .level = 2}, flat, input, input),
        TEXFFT_ERROR_INVALID, "level 1 is not the mipmap of level 0");
    glDeleteTextures(1, &input.name);
}

/* Raising the base past level 0 would lose it on NVIDIA. */
static void an_output_level_needs_the_mipmaps_from_the_first_level_that_exists(void **state)
{
    const texfft_layout from = {.storage = TEXFFT_TEXTURE, .level = 1},
                        to = {.storage = TEXFFT_TEXTURE, .level = 2};
    const texfft_data input = make_texture(TEXFFT_TEXTURE, GL_RG32F, 1);
    for (int other = 0; other <= 1; other++) {
        GLuint output = 0;
        glGenTextures(1, &output);
        glBindTexture(GL_TEXTURE_2D, output);
        for (int level = other; level <= 2; level += 2 - other)
            glTexImage2D(GL_TEXTURE_2D, level, GL_RG32F, SIDE >> level, SIDE >> level, 0, GL_RG,
                         GL_FLOAT, (float[NUMBERS]){9});
        const texfft_status status = run(state, from, to, input, texfft_texture(output));
        if (other == 0)
            assert_refused(status, TEXFFT_ERROR_INVALID, "level 1 is not the mipmap of level 0");
        else
            assert_ok(status);
        assert_true(read_level(TEXFFT_TEXTURE, texfft_texture(output), other)[0] == 9);
        assert_true(read_level(TEXFFT_TEXTURE, texfft_texture(output), 2)[0] == (other ? 8 : 9));
        GLint base = -1;
        glBindTexture(GL_TEXTURE_2D, input.name);
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &base);
        assert_int_equal(base, 0);
        glDeleteTextures(1, &output);
    }
    glDeleteTextures(1, &input.name);
}

static void the_hosts_parameters_hide_nothing_and_come_back(void **state)
{
    static const GLenum names[] = {GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL,
                                   GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER};
    static const GLint own[] = {1, 1, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR};
    for (int row = 0; row < 3 * LEVELS * LEVELS; row++) {
        const texfft_storage storage = (texfft_storage)(TEXFFT_TEXTURE + row % 3);
        const int from = row / 3 % LEVELS, to = row / 3 / LEVELS;
        const texfft_data input = make_texture(storage, GL_RG32F, 1);
        const texfft_data output = from == to ? make_texture(storage, GL_RG32F, 1) : input;
        for (size_t i = 0; i < TF_COUNT(names); i++)
            glTexParameteri(target_of(storage), names[i], own[i]);
        assert_ok(run(state, (texfft_layout){.storage = storage, .level = from},
                      (texfft_layout){.storage = storage, .level = to}, input, output));
        /* The output is still bound. */
        for (size_t i = 0; i < TF_COUNT(names); i++) {
            GLint value = 0;
            glGetTexParameteriv(target_of(storage), names[i], &value);
            assert_int_equal(value, own[i]);
        }
        const float *texels = read_level(storage, output, to);
        assert_true(texels[0] == (float)(4 * (1 + from)) && texels[4] == 0);
        glDeleteTextures(2, (GLuint[]){input.name, output.name});
    }
}

/* With its one axis skipped, a plan only converts. */
static void small_floats_round_as_ieee_does(void **state)
{
    static const struct {
        texfft_format format;
        float given[SIDE], wanted[SIDE];
    } rows[] = {
        {TEXFFT_R16F,
         {65519, 65520, -65520, 3e38F, -INFINITY, NAN, 2049, 2051},
         {65504, INFINITY, -INFINITY, INFINITY, -INFINITY, NAN, 2048, 2052}},
        {TEXFFT_R11F_G11F_B10F,
         {65279, 65280, -1e9F, 3e38F, INFINITY, NAN, 129, 131},
         {65024, INFINITY, 0, INFINITY, INFINITY, NAN, 128, 132}},
    };
    for (size_t row = 0; row < TF_COUNT(rows); row++) {
        const texfft_plan_desc desc = {
            .rank = 1,
            .size = {SIDE},
            .skip = {true},
            .kind = TEXFFT_DCT2,
            .engine = engine,
            .output = {.storage = TEXFFT_TEXTURE, .format = rows[row].format}};
        const texfft_data output =
            make_texture(TEXFFT_TEXTURE, (GLint)tf_format_find(rows[row].format)->internal, 0);
        texfft_plan *plan = NULL;
        assert_ok(texfft_plan_create(*state, &plan, &desc));
        assert_ok(
            texfft_execute(plan, texfft_host(rows[row].given, sizeof rows[row].given), output));
        const float *texels = read_level(TEXFFT_TEXTURE, output, 0);
        for (size_t i = 0; i < SIDE; i++)
            assert_true(isnan(rows[row].wanted[i]) ? isnan(texels[4 * i])
                                                   : texels[4 * i] == rows[row].wanted[i]);
        texfft_plan_destroy(plan);
        glDeleteTextures(1, &output.name);
    }
}

static const char epilogue_source[] =
    "float epilogue(float result, float a, float b, vec4 constants)\n"
    "{ return constants.x * result + constants.w * a + b; }";

static texfft_data make_noise(texfft_storage storage, texfft_format format, uint64_t seed,
                              float texels[NUMBERS])
{
    const texfft_data texture = make_texture(storage, (GLint)tf_format_find(format)->internal, 0);
    support_fill_floats(&seed, texels, NUMBERS);
    if (storage == TEXFFT_TEXTURE)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_FLOAT, texels);
    else
        glTexSubImage3D(target_of(storage), 0, 0, 0, 0, SIDE, SIDE, LAYERS, GL_RGBA, GL_FLOAT,
                        texels);
    return texture;
}

/* A mask of ones returns the input, so each result is known from the texel under it. */
static void check_epilogue(void **state, texfft_storage storage, texfft_format format, int operands)
{
    const texfft_layout layout = {
        .storage = storage, .format = format, .origin = {2, 1}, .layer = storage != TEXFFT_TEXTURE};
    const size_t channels = (size_t)tf_format_find(format)->channels;
    const texfft_plan_desc desc = {.rank = 3,
                                   .size = {2, 3, 6},
                                   .batch = tf_min(channels, 3),
                                   .kind = TEXFFT_REAL_CONVOLUTION,
                                   .flags = TEXFFT_PLAN_MASK,
                                   .engine = engine,
                                   .input = layout,
                                   .output = layout};
    static float texels[4][NUMBERS];
    texfft_data textures[4]; /* The input, a, b and the output. */
    for (size_t i = 0; i < 4; i++)
        textures[i] = make_noise(storage, format, i, texels[i]);
    float ones[2 * 3 * 4];
    for (size_t i = 0; i < TF_COUNT(ones); i++)
        ones[i] = 1;
    const texfft_data mask = texfft_host(ones, sizeof ones);

    texfft_plan *plan = NULL;
    assert_ok(tf_plan_create_with_epilogue(*state, &plan, &desc,
                                           (tf_epilogue){epilogue_source, operands}));
    tf_epilogue_data data = {{textures[1].name, textures[2].name}, {2, 0, 0, -3}};
    assert_ok(tf_execute_with_epilogue(plan, textures[0], mask, textures[3], data));
    const float *got = read_level(storage, textures[3], 0);
    const size_t rows = storage == TEXFFT_TEXTURE ? 6 : 3;
    for (size_t i = 0; i < (storage == TEXFFT_TEXTURE ? NUMBERS / LAYERS : NUMBERS); i++) {
        const size_t x = i / 4 % SIDE, y = i / 4 / SIDE % SIDE, layer = i / 4 / SIDE / SIDE;
        const bool reached = i % 4 < desc.batch && x >= 2 && y >= 1 && y <= rows &&
                             (storage == TEXFFT_TEXTURE || layer == 1 || layer == 2);
        const double wanted = 2.0 * texels[0][i] - (operands > 0 ? 3.0 * texels[1][i] : 0) +
                              (operands > 1 ? texels[2][i] : 0);
        if (i % 4 < channels)
            assert_at_most(fabs(got[i] - (reached ? wanted : texels[3][i])), reached ? 2e-6 : 0);
    }
    data.textures[0] = textures[3].name;
    if (operands > 0)
        assert_refused(tf_execute_with_epilogue(plan, textures[0], mask, textures[3], data),
                       TEXFFT_ERROR_INVALID, "is the output");
    texfft_plan_destroy(plan);
    for (size_t i = 0; i < 4; i++)
        glDeleteTextures(1, &textures[i].name);
}

static void an_epilogue_works_on_each_result(void **state)
{
    check_epilogue(state, TEXFFT_TEXTURE, TEXFFT_R32F, 0);
    check_epilogue(state, TEXFFT_TEXTURE, TEXFFT_RGBA32F, 2);
    check_epilogue(state, TEXFFT_TEXTURE_ARRAY, TEXFFT_R32F, 1);
    check_epilogue(state, TEXFFT_TEXTURE_3D, TEXFFT_RG32F, 2);
    /* No image has this format, and the drivers that run the tests can render to it. */
    check_epilogue(state, TEXFFT_TEXTURE_ARRAY, TEXFFT_RGB32F, 2);

    texfft_plan *plan = NULL;
    const texfft_plan_desc on_host = {.rank = 1, .size = {4}, .kind = TEXFFT_DCT2};
    assert_refused(
        tf_plan_create_with_epilogue(*state, &plan, &on_host, (tf_epilogue){epilogue_source, 0}),
        TEXFFT_ERROR_INVALID, "real output at level 0 of a texture");
}

int main(int count, char **arguments)
{
    engine = count > 1 && strcmp(arguments[1], "compute") == 0 ? TEXFFT_ENGINE_COMPUTE
                                                               : TEXFFT_ENGINE_FRAGMENT;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_real_overlap_is_refused),
        cmocka_unit_test(a_mismatch_is_named),
        cmocka_unit_test(an_output_level_needs_the_mipmaps_from_the_first_level_that_exists),
        cmocka_unit_test(the_hosts_parameters_hide_nothing_and_come_back),
        cmocka_unit_test(small_floats_round_as_ieee_does),
        cmocka_unit_test(an_epilogue_works_on_each_result),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
