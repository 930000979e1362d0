/* Stockham's stages, with a convolution for a large prime before them and real unpacking after. */
#include "compute/plan/phases.h"

#include "compute/plan/radices.h"
#include "math/integer.h"

typedef struct builder {
    const tf_pass *pass;
    tf_phases *phases;
    int first[TF_AXES], first_inner; /* The digit of each first stage. */
    tf_digits own[TF_AXES];          /* The digits of each dimension. */
    tf_digits digits, frequency;     /* For the next phase. */
    bool backward;
} builder;

static const tf_digits mirrored = 1U << TF_MIRROR_DIGIT | 1U << TF_SIDE_DIGIT;

size_t tf_digits_count(const tf_phases *phases, tf_digits digits)
{
    size_t count = 1;
    for (int d = 0; digits >> d; d++)
        count *= digits & tf_bit(d) ? phases->digit[d].count : 1;
    return count;
}

static tf_digits add_digits(tf_phases *phases, int dimension, const tf_stages *radices,
                            size_t earlier, size_t length)
{
    tf_digits added = 0;
    for (int s = 0; s < radices->count; s++) {
        const size_t radix = (size_t)radices->radix[s];
        added |= tf_bit(phases->digits);
        phases->digit[phases->digits++] = (tf_digit){dimension,
                                                     radix,
                                                     {length / earlier / radix, earlier},
                                                     tf_butterfly_instructions((int)radix)};
        earlier *= radix;
    }
    return added;
}

/* Whether two real lines have to be parted, which needs each frequency beside its mirror image. */
static bool unpacks(const tf_pass *pass)
{
    return pass->packing != TF_UNPACKED && (!tf_has_cosine(pass) || pass->cosine.type == 2);
}

static void name_digits(builder *b)
{
    const tf_pass *pass = b->pass;
    const tf_shape *shape = &pass->shape;
    tf_phases *phases = b->phases;
    const size_t length = pass->index[0].count, prime = tf_max((size_t)shape->prime, 1);
    phases->digit[TF_LINE_DIGIT] = (tf_digit){-1, (size_t)shape->lines, {1, 1}, 0};
    phases->digit[TF_LANE_DIGIT] = (tf_digit){-1, pass->lanes, {1, 1}, 0};
    phases->digit[TF_PRIME_DIGIT] = (tf_digit){0, prime, {length / prime, 1}, 0};
    phases->digit[TF_MIRROR_DIGIT] = (tf_digit){0, length / 2 + 1, {1, 1}, 0};
    phases->digit[TF_SIDE_DIGIT] = (tf_digit){0, 2, {0, 0}, 0};
    phases->digit[TF_WHOLE_DIGIT] = (tf_digit){0, length + (pass->packing == TF_HALVES), {1, 1}, 0};
    phases->digit[TF_REGROUPED_DIGIT] = (tf_digit){-1, 1, {0, 0}, 0};
    phases->digits = TF_STAGE_DIGITS;
    b->digits = tf_bit(TF_LINE_DIGIT) | tf_bit(TF_LANE_DIGIT);
    for (int d = 0; d < pass->dimensions; d++) {
        b->first[d] = phases->digits;
        b->own[d] = add_digits(phases, d, &shape->stages[d], prime, pass->index[d].count) |
                    (shape->prime ? tf_bit(TF_PRIME_DIGIT) : 0);
        b->digits |= b->own[d];
    }
    b->first_inner = phases->digits;
    phases->inner = add_digits(phases, 0, &shape->inner, 1, (size_t)shape->padded);
}

static tf_phase *current(const builder *b)
{
    return &b->phases->phase[b->phases->count - 1];
}

static void start_phase(builder *b, tf_digits held)
{
    b->phases->count += current(b)->digits != 0;
    *current(b) = (tf_phase){b->digits, held, TF_OUTPUT_PORT, b->frequency, 0, 0};
}

/* Sees to it that the threads hold these digits. */
static void hold(builder *b, tf_digits held)
{
    if (current(b)->digits != b->digits || (held & ~current(b)->held))
        start_phase(b, held);
}

/* Names the first dimension's points by these digits from the next phase on. */
static void regroup(builder *b, tf_digits digits)
{
    b->digits &= ~(b->own[0] | b->phases->inner | mirrored | tf_bit(TF_WHOLE_DIGIT));
    b->digits |= digits;
}

static void add_step(builder *b, tf_step_kind kind, int digit, bool backward, bool conjugate)
{
    tf_phases *phases = b->phases;
    phases->step[phases->steps++] = (tf_step){kind, phases->count - 1, digit, backward, conjugate};
}

/* Rader's convolution leaves its points in an order that only an exchange can undo. */
static void add_pointwise(builder *b, tf_step_kind kind, bool conjugate)
{
    if (tf_by_rader(&b->pass->shape) && (current(b)->digits & b->phases->inner))
        start_phase(b, 0);
    add_step(b, kind, 0, b->backward, conjugate);
}

/* It is its own mirror image, so it is the same in both directions. */
static void add_convolution(builder *b)
{
    const bool rader = tf_by_rader(&b->pass->shape);
    const int first = b->first_inner, last = first + b->pass->shape.inner.count - 1;
    const tf_digits inner = b->phases->inner;
    if (rader && current(b)->digits == 0)
        start_phase(b, 0);
    regroup(b, (b->own[0] & ~tf_bit(TF_PRIME_DIGIT)) | inner);
    b->frequency |= inner;
    hold(b, tf_bit(first));
    add_step(b, TF_ENTER_STEP, TF_PRIME_DIGIT, b->backward, b->backward);
    for (int d = first; d <= last; d++) {
        hold(b, tf_bit(d));
        add_step(b, TF_STAGE_STEP, d, false, b->backward);
    }
    add_step(b, TF_CONVOLVE_STEP, 0, b->backward, b->backward);
    b->frequency &= ~inner;
    for (int d = last; d >= first; d--) {
        hold(b, tf_bit(d));
        add_step(b, TF_STAGE_STEP, d, true, rader == b->backward);
    }
    add_step(b, TF_LEAVE_STEP, TF_PRIME_DIGIT, b->backward, b->backward);
    regroup(b, b->own[0]);
}

/* The digits that are held where the first two dimensions meet, if they are joined. */
static tf_digits junction(const builder *b)
{
    if (!b->pass->shape.joined)
        return 0;
    const tf_digits second = tf_bit(b->first[1]);
    return second | (unpacks(b->pass) ? tf_bit(TF_SIDE_DIGIT) : second >> 1);
}

static void add_stage(builder *b, int dimension, int digit)
{
    const tf_digits joined = junction(b) & tf_bit(digit) ? junction(b) : 0;
    if (dimension > 0 && unpacks(b->pass))
        regroup(b, joined ? mirrored : tf_bit(TF_WHOLE_DIGIT));
    hold(b, tf_bit(digit) | joined);
    add_step(b, TF_STAGE_STEP, digit, b->backward, b->backward);
}

static void add_real_step(builder *b)
{
    regroup(b, mirrored);
    hold(b, tf_bit(TF_SIDE_DIGIT) | junction(b));
    add_step(b, TF_REAL_STEP, TF_SIDE_DIGIT, b->backward, false);
}

static void add_forward(builder *b)
{
    const tf_pass *pass = b->pass;
    b->backward = false;
    b->frequency = ~b->phases->inner;
    if (pass->chirped)
        add_pointwise(b, TF_CHIRP_STEP, pass->inverse_chirp);
    if (pass->shape.prime)
        add_convolution(b);
    for (int d = 0; d < pass->dimensions; d++) {
        for (int s = 0; s < pass->shape.stages[d].count; s++)
            add_stage(b, d, b->first[d] + s);
        if (d == 0 && unpacks(pass))
            add_real_step(b);
        if (tf_is_twiddled(&pass->index[d]))
            add_pointwise(b, TF_TWIDDLE_STEP, false);
    }
}

static void add_backward(builder *b)
{
    const tf_pass *pass = b->pass;
    b->backward = true;
    b->frequency = 0;
    for (int d = pass->dimensions - 1; d >= 0; d--) {
        if (tf_is_twiddled(&pass->index[d]))
            add_pointwise(b, TF_TWIDDLE_STEP, true);
        if (d == 0 && unpacks(pass))
            add_real_step(b);
        if (d == 0)
            regroup(b, b->own[0]);
        for (int s = pass->shape.stages[d].count - 1; s >= 0; s--)
            add_stage(b, d, b->first[d] + s);
    }
    if (pass->shape.prime)
        add_convolution(b);
    if (pass->chirped)
        add_pointwise(b, TF_CHIRP_STEP, pass->inverse_chirp);
}

static void add_kernel_step(builder *b)
{
    add_pointwise(b, TF_KERNEL_STEP, b->pass->conjugate_kernel);
    for (tf_phase *phase = b->phases->phase; phase <= current(b); phase++)
        phase->port = TF_KERNEL_PORT;
}

static bool has_lanes(const tf_pass *pass, tf_port_name port)
{
    const tf_array *array = &pass->port[port].view.array;
    return pass->lanes > 1 && tf_is_texture(array) && array->per_texel > 1;
}

void tf_find_phases(const tf_pass *pass, tf_phases *phases)
{
    builder b = {.pass = pass, .phases = phases};
    phases->count = 1;
    phases->steps = 0;
    phases->phase[0].digits = 0;
    name_digits(&b);
    if (pass->direction == TF_BACKWARD && unpacks(pass))
        regroup(&b, pass->packing == TF_HALVES ? tf_bit(TF_WHOLE_DIGIT) : mirrored);
    if (pass->shape.transposes[0] || pass->dimensions == 0)
        start_phase(&b, b.digits & tf_bit(TF_SIDE_DIGIT));

    if (pass->direction != TF_BACKWARD)
        add_forward(&b);
    if (pass->direction == TF_ROUND_TRIP)
        add_kernel_step(&b);
    if (pass->direction != TF_FORWARD)
        add_backward(&b);
    if (pass->direction != TF_ROUND_TRIP && pass->port[TF_KERNEL_PORT].used)
        add_kernel_step(&b);

    if (tf_reorders(pass))
        regroup(&b, tf_bit(TF_WHOLE_DIGIT));
    if (pass->shape.transposes[1] ||
        (tf_by_rader(&pass->shape) && (current(&b)->digits & phases->inner)))
        start_phase(&b, b.digits & tf_bit(TF_SIDE_DIGIT));
    current(&b)->port = TF_OUTPUT_PORT;
    current(&b)->held |= has_lanes(pass, TF_OUTPUT_PORT) ? tf_bit(TF_LANE_DIGIT) : 0;
    phases->phase[0].port = TF_INPUT_PORT;
    phases->phase[0].frequency = pass->direction == TF_BACKWARD ? ~phases->inner : 0;
    phases->phase[0].held |= has_lanes(pass, TF_INPUT_PORT) ? tf_bit(TF_LANE_DIGIT) : 0;
    for (tf_phase *phase = phases->phase; phase <= current(&b); phase++) {
        phase->held_values = tf_digits_count(phases, phase->held);
        phase->line_butterflies =
            tf_digits_count(phases, phase->digits & ~phase->held & ~tf_bit(TF_LINE_DIGIT));
    }
}

static size_t digit_distance(const tf_pass *pass, const tf_phases *phases, const tf_phase *phase,
                             int d)
{
    /* A texture is stored in small tiles, so a few neighbouring rows are as near as can be. */
    enum { TILE_ROWS = 8 };
    const tf_port *port = &pass->port[phase->port];
    const tf_digit *digit = &phases->digit[d];
    if (d == TF_LANE_DIGIT)
        return tf_view_distance(&port->view, pass->lane_coordinate, tf_lane_weight(pass, port));
    if (d == TF_LINE_DIGIT) {
        const tf_index *index = &pass->index[pass->dimensions];
        const bool near = tf_is_texture(&port->view.array) && index->coordinate == TF_Y &&
                          digit->count <= TILE_ROWS;
        return near ? 0 : tf_port_distance(port, index, 1);
    }
    size_t weight = digit->weight[(phase->frequency & tf_bit(d)) != 0];
    if (phases->inner & tf_bit(d))
        weight *=
            phases->digit[TF_PRIME_DIGIT].weight[(phase->frequency & tf_bit(TF_PRIME_DIGIT)) != 0];
    return tf_port_distance(port, &pass->index[digit->dimension], weight);
}

int tf_thread_order(const tf_pass *pass, const tf_phases *phases, int i, int order[TF_MOST_DIGITS])
{
    const tf_phase *phase = &phases->phase[i];
    /* Away from the ports, the digit that goes in chunks comes last, so whole warps take turns. */
    const bool free = i > 0 && i + 1 < phases->count && phase[1].port == phase->port;
    size_t distance[TF_MOST_DIGITS];
    int count = 0;
    for (int d = 0; d < phases->digits; d++) {
        if (!(phase->digits & ~phase->held & tf_bit(d)) || phases->digit[d].count == 1)
            continue;
        const size_t own = free && (phase[1].held & tf_bit(d)) && d != TF_LANE_DIGIT
                               ? SIZE_MAX
                               : digit_distance(pass, phases, phase, d);
        int place = count++;
        for (; place > 0 && distance[place - 1] > own; place--) {
            distance[place] = distance[place - 1];
            order[place] = order[place - 1];
        }
        distance[place] = own;
        order[place] = d;
    }
    return count;
}

static int largest_digit(const tf_phases *phases, tf_digits digits, int largest)
{
    for (int d = 0; digits >> d; d++)
        if ((digits & tf_bit(d)) && phases->digit[d].count > phases->digit[largest].count)
            largest = d;
    return largest;
}

tf_exchange tf_exchange_after(const tf_pass *pass, const tf_phases *phases, int i)
{
    const tf_phase *from = &phases->phase[i], *to = from + 1;
    const tf_digits differing = from->digits ^ to->digits;
    const size_t chunks = tf_max((size_t)pass->shape.turns / 2, 1);
    tf_exchange exchange = {.common = from->digits & to->digits, .chunked = TF_REGROUPED_DIGIT};
    size_t count = exchange.regrouped = differing == 0              ? 1
                                        : differing & phases->inner ? (size_t)pass->shape.prime
                                        : differing & tf_bit(TF_WHOLE_DIGIT)
                                            ? phases->digit[TF_WHOLE_DIGIT].count
                                            : pass->index[0].count;
    if (differing == 0) {
        /* The readers then know each value's turn without a test. */
        exchange.chunked = largest_digit(phases, to->held, TF_REGROUPED_DIGIT);
        if (phases->digit[exchange.chunked].count < chunks)
            exchange.chunked = largest_digit(phases, from->held, exchange.chunked);
        count = phases->digit[exchange.chunked].count;
    }
    exchange.chunk = tf_ceil_div(count, chunks);
    exchange.cells =
        tf_digits_count(phases, exchange.common & ~tf_bit(exchange.chunked)) * exchange.chunk;
    return exchange;
}

size_t tf_rader_heads(const tf_pass *pass)
{
    const tf_shape *shape = &pass->shape;
    return tf_by_rader(shape)
               ? (size_t)shape->lines * pass->lanes * pass->index[0].count / (size_t)shape->prime
               : 0;
}

size_t tf_shared_bytes(const tf_pass *pass, const tf_phases *phases)
{
    size_t cells = 0;
    for (int i = 0; i + 1 < phases->count; i++)
        cells = tf_max(cells, tf_exchange_after(pass, phases, i).cells);
    return cells * tf_value_bytes(pass->shape.turns > 1, pass->double_precision) +
           tf_rader_heads(pass) * tf_value_bytes(false, pass->double_precision);
}

size_t tf_thread_values(const tf_pass *pass, const tf_phases *phases)
{
    const size_t lines = (size_t)pass->shape.lines, threads = (size_t)pass->shape.threads;
    size_t values = 0;
    for (const tf_phase *phase = phases->phase; phase < phases->phase + phases->count; phase++)
        values = tf_max(values,
                        phase->held_values * tf_ceil_div(phase->line_butterflies * lines, threads));
    return values;
}
