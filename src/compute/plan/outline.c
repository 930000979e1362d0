/* From an outline to passes.
 *
 * Forward, an axis of length n1 * n2 is transformed along n1, multiplied by twiddles, and then
 * transformed along n2. A real axis keeps only half of n1, and the outputs that land in the upper
 * half of the spectrum are stored as their mirror images. The passes are always laid out from the
 * signal to the spectrum: an inverse runs them backward, and a convolution there and back.
 *
 * The spectrum's order needs n1 to become the fastest digit. Where n2 = m * n1, a tile of n1 by n1
 * can swap it with the last digit of n2, in place. The second pass then finds those digits of its
 * own in the opposite order. */
#include "compute/plan/outline.h"

#include "math/integer.h"

#include <limits.h>
#include <string.h>

typedef struct axis {
    tf_operation operation;
    const tf_cut *cut;
    size_t length, product;
    bool padded, halved;
    int first, last; /* The passes that transform it. */
    int sort;        /* The pass that changes its order. */
} axis;

/* The factor that a pass takes of each axis, or -1. */
typedef struct part {
    tf_direction direction;
    int factor[TF_AXES];
} part;

/* The way from the signal to the spectrum. Boundary i is the array before pass i. */
typedef struct path {
    const tf_problem *problem;
    int axes, parts;
    axis axis[TF_AXES];
    part part[TF_MOST_PASSES / 2];
} path;

int tf_outline_axes(const tf_problem *problem, bool reversed, tf_operation axes[TF_AXES])
{
    const tf_operations list = tf_lower(problem);
    int count = 0;
    while (count < list.count && list.at[count].kind != TF_MULTIPLY)
        count++;
    for (int i = 0; i < count; i++)
        axes[list.at[i].inverse != reversed ? count - 1 - i : i] = list.at[i];
    return count;
}

size_t tf_fourier_length(const tf_operation *operation)
{
    const size_t n = operation->length;
    return operation->type != 1 ? n : operation->kind == TF_SINE ? 2 * (n + 1) : 2 * (n - 1);
}

static void add_part(path *p, int a, int factor, tf_direction direction, bool joins)
{
    if (!joins)
        p->part[p->parts++] = (part){direction, {-1, -1, -1}};
    p->part[p->parts - 1].factor[a] = factor;
}

static bool can_swap(const tf_problem *problem, const axis *a)
{
    const tf_cut *cut = a->cut;
    return cut->count == 2 && !cut->joins && cut->factor[0] > 1 &&
           cut->factor[1] % cut->factor[0] == 0 && !a->padded && !a->halved &&
           a->operation.type == 0 && !tf_is_convolution(problem->kind) &&
           !tf_is_texture(&problem->input) && !tf_is_texture(&problem->output);
}

static bool add_axis(path *p, const tf_operation *operation, const tf_cut *cut)
{
    const int a = p->axes++;
    axis *made = &p->axis[a];
    *made = (axis){*operation, cut, tf_fourier_length(operation), .product = 1};
    if (cut->count < 1 || cut->count > TF_MOST_FACTORS || (cut->joins && a == 0))
        return false;
    for (int f = 0; f < cut->count; f++)
        made->product = tf_multiply(made->product, cut->factor[f]);
    made->padded = made->product != made->length;
    made->halved = tf_is_real_axis(operation) && !made->padded;
    if (cut->swaps && !can_swap(p->problem, made))
        return false;
    for (int f = 0; f < cut->count; f++) {
        const bool turns = made->padded && f + 1 == cut->count;
        add_part(p, a, f, turns ? TF_ROUND_TRIP : TF_FORWARD, f == 0 && cut->joins);
        made->first = f == 0 ? p->parts - 1 : made->first;
    }
    for (int f = cut->count - 2; f >= 0 && made->padded; f--)
        add_part(p, a, f, TF_BACKWARD, false);
    made->last = p->parts - 1;
    return !made->padded || (cut->count > 1 && made->product >= 2 * made->length - 1);
}

/* Whether x is real and cut, so that the spectrum's upper half is met only at the very end. */
static bool mirrors_late(const path *p)
{
    return p->axes > 0 && p->axis[0].halved && p->axis[0].cut->count > 1;
}

static bool find_path(path *p, const tf_outline *outline)
{
    tf_operation operations[TF_AXES] = {0};
    const int count = tf_outline_axes(p->problem, outline->reversed, operations);
    for (int a = 0; a < count; a++)
        if (!add_axis(p, &operations[a], &outline->cut[a]))
            return false;
    if (count == 0)
        p->part[p->parts++] = (part){TF_FORWARD, {-1, -1, -1}};
    for (axis *a = p->axis; a < p->axis + p->axes; a++) {
        if (a->padded || a->cut->count == 1 || a->operation.type != 0)
            a->sort = a->last;
        else if (a->cut->swaps)
            a->sort = a->first;
        else if (tf_is_convolution(p->problem->kind))
            a->sort = INT_MAX;
        else
            a->sort = outline->sorts_late || a->halved ? p->parts - 1 : 0;
    }
    return !(outline->reversed && tf_is_real(p->problem->kind));
}

/* The indices that a factor keeps once it is transformed. */
static size_t frequencies(const axis *a, int factor)
{
    return factor == 0 && a->halved ? a->cut->factor[0] / 2 + 1 : a->cut->factor[factor];
}

static bool is_untouched(const axis *a, int boundary)
{
    return boundary <= a->first && boundary <= a->sort;
}

static bool is_finished(const axis *a, int boundary)
{
    return boundary > a->last && boundary > a->sort;
}

/* A port on a boundary, with no array behind it yet. */
static tf_port boundary_port(const path *p, int boundary, const tf_array *signal,
                             const tf_array *spectrum)
{
    tf_port port = {.used = true, .extent = {p->problem->batch}};
    memcpy(&port.extent[1], signal->extent, sizeof signal->extent);
    bool between_factors = false;
    for (const axis *a = p->axis; a < p->axis + p->axes; a++) {
        const int c = a->operation.axis + 1;
        if (is_finished(a, boundary))
            port.extent[c] =
                mirrors_late(p) && boundary < p->parts ? a->length : spectrum->extent[c - 1];
        else if (!is_untouched(a, boundary))
            port.extent[c] = a->product / a->cut->factor[0] * frequencies(a, 0);
        port.order[c] =
            boundary > a->sort && a->cut->count > 1 && !a->padded ? TF_FREQUENCY : TF_TIME;
        between_factors |= boundary > a->first && boundary <= a->last;
    }
    port.view.array.real =
        signal->real &&
        (boundary == 0 || (spectrum->real && !between_factors && !tf_is_real(p->problem->kind)));
    return port;
}

static tf_index factor_index(const axis *a, int factor)
{
    tf_index index = {a->operation.axis + 1, frequencies(a, factor), {1, 1, 0}, 1};
    for (int f = 0; f < a->cut->count; f++)
        if (f != factor)
            index.weight[f > factor ? TF_TIME : TF_FREQUENCY] *= a->cut->factor[f];
    return index;
}

static void add_loop(tf_pass *pass, tf_index index)
{
    if (index.count > 1)
        pass->index[pass->indices++] = index;
}

/* The second factor, as the lanes that swap with the first, and the digit that stays. */
static void add_swap(const axis *a, tf_pass *pass)
{
    const size_t first = a->cut->factor[0], second = a->cut->factor[1];
    const int c = pass->lane_coordinate = a->operation.axis + 1;
    pass->lanes = first;
    add_loop(pass, (tf_index){c, first, {1, second, 0}, first});
    add_loop(pass, (tf_index){c, second / first, {first, first, 0}, 1});
}

/* The dimensions of pass i, and the indices that loop over everything else. */
static void add_indices(const path *p, int i, tf_pass *pass)
{
    const int *factor = p->part[i].factor;
    bool whole[TF_COORDINATES] = {true, true, true, true};
    for (int a = 0; a < p->axes; a++)
        if (factor[a] >= 0) {
            pass->index[pass->dimensions] = factor_index(&p->axis[a], factor[a]);
            pass->index[pass->dimensions++].count = p->axis[a].cut->factor[factor[a]];
        }
    pass->indices = pass->dimensions;
    for (int a = 0; a < p->axes; a++) {
        const axis *cut = &p->axis[a];
        if (is_untouched(cut, i + 1) || is_finished(cut, i))
            continue;
        whole[cut->operation.axis + 1] = false;
        if (cut->cut->swaps && factor[a] == 0)
            add_swap(cut, pass);
        else
            for (int f = 0; f < cut->cut->count; f++)
                if (f != factor[a])
                    add_loop(pass, factor_index(cut, f));
    }
    for (int c = TF_X; c >= 0; c--)
        if (whole[c])
            add_loop(pass, (tf_index){c, pass->port[TF_INPUT_PORT].extent[c], {1, 1, 0}, 1});
}

/* Rows of one picture may share a transform, and so may the columns of one long signal. Unrelated
 * arrays may not: the rounding errors or NaNs of one would reach the other. */
static void pair_lines(tf_pass *pass, const tf_problem *problem)
{
    tf_index *partner = NULL;
    for (tf_index *index = pass->index + pass->dimensions; index < pass->index + pass->indices;
         index++)
        if (index->coordinate != TF_BATCH && !problem->skip[index->coordinate - 1] &&
            (!partner || index->coordinate > partner->coordinate))
            partner = index;
    if (partner) {
        pass->packing = TF_PAIRS;
        partner->step = 2;
    }
}

static void mirror_port(const path *p, tf_port *port, bool every_axis)
{
    for (int a = 0; a < (every_axis ? p->axes : 1); a++)
        port->mirror[p->axis[a].operation.axis + 1] = p->axis[a].length;
    port->period = p->axis[0].cut->factor[0];
}

static void add_kernel(const path *p, tf_pass *pass)
{
    tf_port *port = &pass->port[TF_KERNEL_PORT];
    *port = pass->port[TF_OUTPUT_PORT];
    port->view = (tf_view){.object = TF_KERNEL_OBJECT, .array = p->problem->kernel};
    memcpy(&port->extent[1], port->view.array.extent, sizeof port->view.array.extent);
    for (const axis *a = p->axis; a < p->axis + p->axes; a++)
        port->order[a->operation.axis + 1] = a->padded ? TF_TIME : TF_FREQUENCY;
    port->order[TF_BATCH] = p->problem->kernel.batch == 1 ? TF_IGNORED : TF_TIME;
    if (mirrors_late(p) || (p->axes == 1 && p->axis[0].halved && pass->packing == TF_UNPACKED))
        mirror_port(p, port, true);
    pass->conjugate_kernel = p->problem->correlate;
}

/* Bluestein's transform is a convolution between two chirps, and leaves the spectrum in order. */
static void add_bluestein(const axis *a, int factor, bool backward, tf_pass *pass)
{
    pass->chirp = a->length;
    pass->chirped = factor == 0;
    pass->inverse_chirp = pass->conjugate_kernel = backward;
    if (pass->direction != TF_ROUND_TRIP)
        return;
    const int c = a->operation.axis + 1;
    size_t extent[TF_COORDINATES] = {1, 1, 1, 1};
    extent[c] = a->product;
    tf_port *port = &pass->port[TF_KERNEL_PORT];
    *port = (tf_port){
        .used = true,
        .view = tf_view_of_scratch((tf_object)(TF_CHIRP_OBJECT + c - 1), extent, false, 1),
        .order = {TF_IGNORED, TF_IGNORED, TF_IGNORED, TF_IGNORED},
        .points = pass->index[0].count};
    memcpy(port->extent, extent, sizeof extent);
    port->order[c] = TF_TIME;
}

/* What is special to the axis of the first dimension: real data, cosines, or Bluestein's method. */
static void add_first_axis(const path *p, int i, int a, bool backward, tf_pass *pass)
{
    const axis *first = &p->axis[a];
    const int factor = p->part[i].factor[a];
    tf_port *before = &pass->port[TF_INPUT_PORT], *after = &pass->port[TF_OUTPUT_PORT];
    before->points = after->points = pass->index[0].count;
    before->swapped = first->cut->swaps && factor == 1 ? first->cut->factor[0] : 0;
    if (first->halved && factor == 0) {
        if (pass->index[0].count % 2 == 0) {
            pass->packing = TF_HALVES;
            pass->index[0].count /= 2;
        } else {
            pair_lines(pass, p->problem);
        }
        after->points = pass->packing != TF_UNPACKED ? frequencies(first, 0) : after->points;
    }
    if (backward && tf_is_real_axis(&first->operation) && i == first->last && !mirrors_late(p) &&
        pass->packing == TF_UNPACKED)
        mirror_port(p, after, false);
    if (first->operation.type != 0) {
        pass->cosine = first->operation;
        pass->orthogonal = p->problem->orthogonal;
        before->cosine = i == first->first;
        after->cosine = i == first->last;
        if (first->cut->count == 1 && first->operation.type != 4)
            pair_lines(pass, p->problem);
    }
    if (first->padded)
        add_bluestein(first, factor, backward, pass);
}

static tf_pass make_pass(const path *p, int i, bool backward, const tf_array *signal,
                         const tf_array *spectrum)
{
    tf_pass pass = {.direction = p->part[i].direction,
                    .double_precision = p->problem->double_precision,
                    .scale = 1,
                    .port = {[TF_INPUT_PORT] = boundary_port(p, i, signal, spectrum),
                             [TF_OUTPUT_PORT] = boundary_port(p, i + 1, signal, spectrum)}};
    add_indices(p, i, &pass);
    int a = 0;
    while (a < p->axes && p->part[i].factor[a] < 0)
        a++;
    if (a < p->axes)
        add_first_axis(p, i, a, backward, &pass);
    if (i + 1 == p->parts && mirrors_late(p) && !tf_is_convolution(p->problem->kind))
        mirror_port(p, &pass.port[TF_OUTPUT_PORT], true);
    if (backward) {
        const tf_port before = pass.port[TF_INPUT_PORT];
        pass.port[TF_INPUT_PORT] = pass.port[TF_OUTPUT_PORT];
        pass.port[TF_OUTPUT_PORT] = before;
        if (pass.direction != TF_ROUND_TRIP)
            pass.direction = pass.direction == TF_FORWARD ? TF_BACKWARD : TF_FORWARD;
    }
    return pass;
}

/* The last forward pass and the first backward one are one, unless they belong to Bluestein's
 * method, which has a round trip of its own. */
static void add_way_back(const path *p, tf_passes *passes)
{
    tf_pass *middle = &passes->pass[passes->count - 1];
    add_kernel(p, middle);
    for (int i = p->parts - 1; i >= 0; i--) {
        const tf_pass pass = make_pass(p, i, true, &p->problem->output, &p->problem->kernel);
        if (i + 1 < p->parts || middle->chirp) {
            passes->pass[passes->count++] = pass;
        } else {
            middle->direction = TF_ROUND_TRIP;
            middle->port[TF_OUTPUT_PORT] = pass.port[TF_OUTPUT_PORT];
        }
    }
}

bool tf_outline_passes(const tf_problem *problem, const tf_outline *outline, tf_passes *passes)
{
    path p = {.problem = problem};
    if (!find_path(&p, outline))
        return false;
    const bool convolution = tf_is_convolution(problem->kind);
    const bool inverse = p.axes > 0 && p.axis[0].operation.inverse;
    const tf_array *signal = inverse ? &problem->output : &problem->input;
    const tf_array *spectrum = convolution ? &problem->kernel
                               : inverse   ? &problem->input
                                           : &problem->output;
    passes->count = p.parts;
    for (int i = 0; i < p.parts; i++)
        passes->pass[inverse ? p.parts - 1 - i : i] = make_pass(&p, i, inverse, signal, spectrum);
    if (convolution)
        add_way_back(&p, passes);
    passes->pass[passes->count - 1].scale = problem->scale;
    passes->pass[passes->count - 1].epilogue = problem->epilogue;
    return tf_assign_storage(problem, outline->scratch, passes);
}
