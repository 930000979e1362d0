/* Draws each field of a descriptor in turn, from choices that earlier fields leave valid. */
#include "verify/draw.h"

#include "math/integer.h"
#include "verify/layout.h"
#include "verify/number.h"

enum { DEFAULT_MOST_VALUES = 16384, MOST_MIPMAPPED_VALUES = 1 << 16 };

/* What nearly every device has. */
static const verify_texture_limits usual_limits = {
    .side = 4096, .volume_side = 2048, .layers = 256};

static size_t below(uint64_t *seed, size_t bound)
{
    return (size_t)(verify_random(seed) % bound);
}

static bool one_in(uint64_t *seed, size_t odds)
{
    return below(seed, odds) == 0;
}

static size_t draw_length(uint64_t *seed, size_t most)
{
    /* Uniform in the logarithm, but the larger of two such draws. */
    const size_t octaves = (size_t)tf_log2_ceil(most) + 1, first = below(seed, octaves);
    const size_t scale = (size_t)1 << tf_max(first, below(seed, octaves));
    const size_t any = scale / 2 + 1 + below(seed, tf_max(scale / 2, 1));
    const size_t choices[] = {1 + below(seed, 2),
                              scale,
                              scale,
                              tf_next_smooth(any, 5),
                              tf_next_smooth(any, TF_LARGEST_RADIX_PRIME),
                              tf_next_smooth(any, TF_LARGEST_RADIX_PRIME),
                              any,
                              any};
    return tf_min(choices[below(seed, TF_COUNT(choices))], most);
}

static void draw_shape(texfft_plan_desc *desc, size_t most_values, uint64_t *seed)
{
    static const int ranks[] = {1, 1, 2, 2, 2, 3};
    desc->rank = ranks[below(seed, TF_COUNT(ranks))];
    desc->batch = one_in(seed, 2) ? 0 : 1 + below(seed, tf_min(most_values, 7));
    size_t room = most_values / tf_max(desc->batch, 1);
    const int first = (int)below(seed, (size_t)desc->rank);
    for (int i = 0; i < desc->rank; i++) {
        const int axis = (first + i) % desc->rank;
        /* Each axis still to come keeps some room. */
        desc->size[axis] = draw_length(seed, tf_max(room >> (2 * (desc->rank - 1 - i)), 1));
        room /= tf_max(desc->size[axis], 1);
    }
    const int kept = tf_is_real(desc->kind) ? desc->rank - 1 : (int)below(seed, (size_t)desc->rank);
    for (int axis = 0; axis < desc->rank; axis++)
        desc->skip[axis] = (axis != kept && one_in(seed, 6)) ||
                           (desc->kind == TEXFFT_DCT1 && desc->size[axis] == 1);
}

/* The classic schedule takes powers of two, so the lengths are rounded down to them. */
static void draw_schedule(texfft_plan_desc *desc, uint64_t *seed)
{
    desc->schedule = TEXFFT_SCHEDULE_CLASSIC;
    for (int axis = 0; axis < desc->rank; axis++) {
        const int stages = tf_log2_ceil(desc->size[axis] + 1) - 1;
        if (!desc->skip[axis]) {
            desc->size[axis] = (size_t)1 << stages;
            desc->switch_stage[axis] = (int)below(seed, (size_t)stages + 1);
        }
    }
}

static void draw_extents(const texfft_plan_desc *desc, texfft_layout *layout, verify_role role,
                         uint64_t *seed)
{
    const bool half_spectrum = verify_is_half_spectrum(desc, role);
    for (int axis = 0; axis < desc->rank; axis++)
        if (!desc->skip[axis] && !(half_spectrum && axis == desc->rank - 1) && !one_in(seed, 3))
            layout->extent[axis] = 1 + below(seed, desc->size[axis]);
}

/* Nests the axes and the batch in any order, with gaps, so that no two values share a place. */
static void draw_strides(const texfft_plan_desc *desc, texfft_layout *layout, verify_role role,
                         uint64_t *seed)
{
    const verify_map map = verify_map_of(desc, role, 0, 0);
    int order[TF_AXES + 1]; /* Fastest first; -1 is the batch. */
    const bool shuffled = one_in(seed, 3);
    for (int i = 0; i <= desc->rank; i++) {
        const int other = shuffled ? (int)below(seed, (size_t)i + 1) : i;
        order[i] = other == i ? 0 : order[other];
        order[other] = desc->rank - 1 - i;
    }
    size_t step = one_in(seed, 3) ? 2 + below(seed, 2) : 1;
    for (int i = 0; i <= desc->rank; i++) {
        *(order[i] < 0 ? &layout->distance : &layout->stride[order[i]]) = step;
        step *= order[i] < 0 ? map.shape.batch : map.extent[TF_AXES - desc->rank + order[i]];
        step += below(seed, 4);
    }
}

/* Small formats hide errors, so half of the outputs are floats. The two that a device may be unable
 * to render to are only read. */
static texfft_format draw_format(bool real, bool written, uint64_t *seed)
{
    for (;;) {
        const size_t last = written ? TEXFFT_RGB10_A2 : VERIFY_LAST_FORMAT;
        const texfft_format format =
            (texfft_format)(one_in(seed, 4)              ? TEXFFT_FORMAT_DEFAULT
                            : written && one_in(seed, 3) ? TEXFFT_R32F + below(seed, 3)
                                                         : 1 + below(seed, last));
        if (real || verify_format_of(format, real)->channels > 1)
            return format;
    }
}

/* The levels above are all guards, and each is up to eight times as large. */
static int draw_level(const texfft_plan_desc *desc, uint64_t *seed)
{
    const bool small = verify_shape(desc, VERIFY_INPUT).count <= MOST_MIPMAPPED_VALUES;
    return small && one_in(seed, 3) ? 1 + one_in(seed, 4) : 0;
}

static void draw_place(const texfft_plan_desc *desc, texfft_layout *layout, verify_role role,
                       uint64_t *seed)
{
    if (role != VERIFY_KERNEL && one_in(seed, tf_is_convolution(desc->kind) ? 2 : 5))
        draw_extents(desc, layout, role, seed);
    else
        layout->centred = one_in(seed, 4);
    if (layout->storage >= TEXFFT_TEXTURE) {
        if (layout->storage != TEXFFT_TEXTURE && one_in(seed, 2))
            layout->layer = (int)below(seed, 4);
        for (int i = 0; i < 2; i++)
            layout->origin[i] = one_in(seed, 2) ? 0 : below(seed, 9);
        return;
    }
    layout->offset = one_in(seed, 2) ? 0 : below(seed, 100);
    if (one_in(seed, 2))
        draw_strides(desc, layout, role, seed);
}

/* `shared` says that the output's storage holds the input too. */
static void draw_layout(const texfft_plan_desc *desc, texfft_layout *layout, verify_role role,
                        bool shared, uint64_t *seed)
{
    layout->storage = (texfft_storage)below(seed, desc->precision == TEXFFT_DOUBLE ? 2 : 4);
    if (layout->storage > TEXFFT_TEXTURE && one_in(seed, 2))
        layout->storage = TEXFFT_TEXTURE_3D;
    if (layout->storage >= TEXFFT_TEXTURE) {
        const bool real =
            verify_shape(desc, role).real && (!shared || verify_shape(desc, VERIFY_INPUT).real);
        layout->format = draw_format(real, role == VERIFY_OUTPUT, seed);
        layout->level = draw_level(desc, seed);
        /* The default format of one texture cannot be that of both real and complex data. */
        if (shared && !real && layout->format == TEXFFT_FORMAT_DEFAULT)
            layout->format = TEXFFT_RG32F;
    }
    if (!one_in(seed, 4))
        draw_place(desc, layout, role, seed);
}

/* Puts the input just past the output: to its right, in its next layer, or in another level. */
static void draw_neighbour(texfft_plan_desc *desc, uint64_t *seed)
{
    texfft_layout *input = &desc->input;
    size_t taken[3];
    verify_texture_size(desc, VERIFY_OUTPUT, taken);
    draw_place(desc, input, VERIFY_INPUT, seed);
    if (input->level > 0 && one_in(seed, 2))
        input->level = one_in(seed, 2) ? 0 : 3 - input->level;
    else if (input->storage != TEXFFT_TEXTURE && one_in(seed, 2))
        input->layer = (int)taken[2];
    else
        input->origin[0] = taken[0];
}

static void draw_operands(verify_case *test, uint64_t *seed)
{
    texfft_plan_desc *desc = &test->plan;
    const bool in_place = desc->flags & TEXFFT_PLAN_IN_PLACE;
    const bool shared = in_place || one_in(seed, 3);
    draw_layout(desc, &desc->output, VERIFY_OUTPUT, shared, seed);
    if (tf_is_convolution(desc->kind))
        draw_layout(desc, &desc->kernel, VERIFY_KERNEL, false, seed);
    test->atlas = shared && !in_place && desc->output.storage >= TEXFFT_TEXTURE;
    if (!in_place && !test->atlas) {
        draw_layout(desc, &desc->input, VERIFY_INPUT, false, seed);
        return;
    }
    desc->input = (texfft_layout){.storage = desc->output.storage,
                                  .format = desc->output.format,
                                  .level = desc->output.level};
    if (test->atlas) {
        draw_neighbour(desc, seed);
        return;
    }
    /* In place, mostly the layouts that people use; now and then, two unrelated ones. */
    if (one_in(seed, 4))
        draw_place(desc, &desc->input, VERIFY_INPUT, seed);
    else if (desc->kind == TEXFFT_REAL_TO_COMPLEX || desc->kind == TEXFFT_COMPLEX_TO_REAL)
        desc->output = desc->input;
    else
        desc->input = desc->output;
}

static unsigned draw_flags(texfft_kind kind, uint64_t *seed)
{
    unsigned flags = one_in(seed, 3) ? TEXFFT_PLAN_IN_PLACE : 0;
    if (tf_is_convolution(kind)) {
        flags |= one_in(seed, 3) ? TEXFFT_PLAN_CORRELATE : 0;
        flags |= one_in(seed, 3) ? TEXFFT_PLAN_MASK : 0;
        flags |= one_in(seed, 3) ? TEXFFT_PLAN_KERNEL_PER_BATCH : 0;
    } else if (tf_is_real(kind) && flags && one_in(seed, 2)) {
        flags |= TEXFFT_PLAN_TIGHT_REAL;
    }
    return flags;
}

void verify_lower_limits(verify_case *test, uint64_t *seed)
{
    texfft_limits *limits = &test->limits;
    if (test->plan.engine != TEXFFT_ENGINE_COMPUTE) {
        limits->texture_side = (size_t)64 << below(seed, 4);
        while (!verify_textures_fit(
                   &test->plan,
                   (verify_texture_limits){limits->texture_side, limits->texture_side, SIZE_MAX}) &&
               limits->texture_side < SIZE_MAX / 2)
            limits->texture_side *= 2;
    }
    if (test->plan.engine == TEXFFT_ENGINE_FRAGMENT) {
        limits->gl_version = one_in(seed, 2) ? 33 : 0;
    } else {
        limits->gl_version = one_in(seed, 4) ? 43 : 0;
        limits->shared_bytes = one_in(seed, 4) ? 0 : (size_t)2048 << below(seed, 3);
        limits->group_threads = one_in(seed, 2) ? 0 : (size_t)32 << below(seed, 4);
        limits->groups_per_axis = one_in(seed, 2) ? 0 : 2 + below(seed, 30);
    }
    /* Between a sixteenth of the data and a half, so that large cases stay quick. */
    const size_t bytes = verify_shape(&test->plan, VERIFY_INPUT).count * sizeof(float);
    const size_t block = ((size_t)1 << tf_log2_ceil(bytes)) >> (1 + below(seed, 4));
    limits->storage_block_bytes = one_in(seed, 3) ? 0 : tf_max(block, 4096);
    test->context_flags = one_in(seed, 3) ? TEXFFT_CONTEXT_NO_EXTENSIONS : 0;
}

texfft_kind verify_kind_in_turn(size_t index)
{
    static const texfft_kind types[] = {TEXFFT_DCT2, TEXFFT_DST3, TEXFFT_DCT3, TEXFFT_DST1,
                                        TEXFFT_DCT4, TEXFFT_DST2, TEXFFT_DCT1, TEXFFT_DST4};
    const size_t seat = index % 8;
    return seat < TEXFFT_DCT1 ? (texfft_kind)seat : types[(index / 8 * 2 + seat % 2) % 8];
}

verify_case verify_draw(const verify_deck *deck, size_t index, texfft_engine engine)
{
    uint64_t seed = deck->seed;
    seed = verify_random(&seed) + index;
    seed = verify_random(&seed);
    verify_case test;
    texfft_plan_desc *desc = &test.plan;
    do {
        test = (verify_case){.plan = {.kind = verify_kind_in_turn(index), .engine = engine},
                             .seed = index};
        desc->norm = (texfft_norm)below(&seed, TEXFFT_NORM_NONE + 1);
        desc->flags = draw_flags(desc->kind, &seed);
        draw_shape(desc, deck->most_values ? deck->most_values : DEFAULT_MOST_VALUES, &seed);
        const bool unusual = one_in(&seed, 5);
        if (unusual && engine == TEXFFT_ENGINE_COMPUTE)
            desc->precision = TEXFFT_DOUBLE;
        else if (unusual && engine == TEXFFT_ENGINE_FRAGMENT && !tf_is_real_to_real(desc->kind))
            draw_schedule(desc, &seed);
        draw_operands(&test, &seed);
        if (desc->kind != TEXFFT_COMPLEX_TO_REAL && one_in(&seed, 5))
            desc->input.window = (texfft_window)(1 + below(&seed, TEXFFT_WINDOW_BLACKMAN));
        if (desc->output.storage == TEXFFT_HOST && one_in(&seed, 4))
            desc->flags |= TEXFFT_PLAN_ASYNC;
    } while (!verify_textures_fit(desc, usual_limits));
    if (deck->low_limits)
        verify_lower_limits(&test, &seed);
    return test;
}
