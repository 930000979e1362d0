/* The data stays in one array for as long as passes can work in place. */
#include "compute/plan/storage.h"

#include "math/integer.h"

#include <string.h>

/* Strips this wide let a tile of columns read one stretch of memory, and a row write whole sectors.
 */
enum { STRIP_COLUMNS = 8 };

static tf_port *input_of(tf_pass *pass)
{
    return &pass->port[TF_INPUT_PORT];
}

static tf_port *output_of(tf_pass *pass)
{
    return &pass->port[TF_OUTPUT_PORT];
}

/* Whether a tile is stored where other tiles are loaded from, even between like arrays. */
static bool moves_data(tf_pass *pass)
{
    const tf_port *in = input_of(pass), *out = output_of(pass);
    const bool whole_axis = pass->dimensions == 0 || (pass->index[0].weight[TF_TIME] == 1 &&
                                                      pass->index[0].weight[TF_FREQUENCY] == 1);
    for (int c = 0; c < TF_COORDINATES; c++)
        if (in->order[c] != out->order[c] && c != pass->lane_coordinate)
            return true;
    return !whole_axis && (in->view.array.real != out->view.array.real || in->mirror[TF_X]);
}

/* Whether one of the caller's arrays may be overwritten with the data at a port. */
static bool has_room(const tf_view *view, const tf_port *port)
{
    const tf_array *array = &view->array;
    for (int c = 0; c < TF_COORDINATES; c++)
        if (tf_view_extent(view, c) < port->extent[c])
            return false;
    if (tf_is_texture(array) && (view->object != TF_OUTPUT_OBJECT || array->stand_in ||
                                 array->format < TEXFFT_R32F || array->format > TEXFFT_RGBA32F))
        return false;
    return array->real == port->view.array.real &&
           (view->object == TF_OUTPUT_OBJECT || tf_view_is_nested(view));
}

static void place(tf_passes *passes, int boundary, tf_view view)
{
    view.array.window = TEXFFT_WINDOW_NONE;
    output_of(&passes->pass[boundary - 1])->view = input_of(&passes->pass[boundary])->view = view;
}

static bool place_in(tf_passes *passes, const tf_view *view)
{
    for (int i = 1; i < passes->count; i++)
        if (!has_room(view, input_of(&passes->pass[i])))
            return false;
    for (int i = 1; i < passes->count; i++)
        place(passes, i, *view);
    return true;
}

/* Each run of passes that work in place gets one array, in the two scratch objects by turns. */
static void place_in_scratch(const tf_problem *problem, tf_scratch_kind kind, tf_passes *passes)
{
    int runs = 0;
    for (int first = 1, end; first < passes->count; first = end, runs++) {
        size_t extent[TF_COORDINATES] = {1, 1, 1, 1};
        end = first;
        do {
            for (int c = 0; c < TF_COORDINATES; c++)
                extent[c] = tf_max(extent[c], input_of(&passes->pass[end])->extent[c]);
        } while (++end < passes->count && !moves_data(&passes->pass[end - 1]));
        const bool real = input_of(&passes->pass[first])->view.array.real;
        const int slot = runs % 2;
        const tf_view view =
            tf_view_of_scratch((tf_object)(TF_SCRATCH_OBJECT + slot), extent, real,
                               kind == TF_SCRATCH_STRIPS && !real ? STRIP_COLUMNS : 1);
        passes->scratch_bytes[slot] = tf_max(
            passes->scratch_bytes[slot],
            tf_multiply(tf_view_span(&view), tf_value_bytes(real, problem->double_precision)));
        for (int boundary = first; boundary < end; boundary++)
            place(passes, boundary, view);
    }
}

/* A lone pass goes through scratch memory only to get clear of its own input. */
static void copy_input_first(tf_passes *passes)
{
    tf_pass *copy = &passes->pass[0];
    passes->pass[passes->count++] = *copy;
    tf_port port = {.used = true, .view.array.real = input_of(copy)->view.array.real};
    memcpy(port.extent, input_of(copy)->extent, sizeof port.extent);
    *copy = (tf_pass){.double_precision = copy->double_precision, .scale = 1};
    *input_of(copy) = *output_of(copy) = port;
    for (int c = TF_X; c >= 0; c--)
        if (port.extent[c] > 1)
            copy->index[copy->indices++] = (tf_index){c, port.extent[c], {1, 1, 0}, 1};
}

/* Four real rows would make a tile that crowds out its neighbours. So each is a line of its own,
 * and the groups that read the same texels run side by side, where the cache serves them. */
static bool rereads_texels(tf_pass *pass)
{
    const tf_array *in = &input_of(pass)->view.array;
    return tf_is_texture(in) && in->per_texel > 2 && !tf_is_texture(&output_of(pass)->view.array) &&
           pass->dimensions > 0 && tf_port_distance(input_of(pass), pass->index, 1) == 1;
}

/* A texel is stored whole, so a tile takes all the arrays that share one. */
static void add_lanes(tf_pass *pass)
{
    const tf_array *in = &input_of(pass)->view.array, *out = &output_of(pass)->view.array;
    const size_t sharing = tf_is_texture(out) && out->per_texel > 1     ? out->per_texel
                           : tf_is_texture(in) && !rereads_texels(pass) ? in->per_texel
                                                                        : 1;
    pass->lanes = 1;
    for (tf_index *index = pass->index; index < pass->index + pass->indices; index++)
        if (index->coordinate == TF_BATCH)
            pass->lanes = index->step = tf_min(sharing, index->count);
}

/* Puts first the index along which lines are neighbours in memory, and the others in the order of
 * the output, so that a run of lines covers a small part of it. */
static void order_lines(tf_pass *pass)
{
    const tf_port *out = output_of(pass), *guide = input_of(pass);
    size_t along = SIZE_MAX;
    for (int d = 0; d < pass->dimensions; d++)
        along = tf_min(along, tf_port_distance(out, &pass->index[d], 1));
    for (int i = pass->dimensions; i < pass->indices; i++)
        if (tf_port_distance(out, &pass->index[i], 1) < along)
            guide = out;
    for (int place = pass->dimensions; place < pass->indices; place++, guide = out) {
        int nearest = place;
        size_t least = SIZE_MAX;
        for (int i = place; i < pass->indices; i++) {
            const tf_index *index = &pass->index[i];
            const size_t distance = index->coordinate == TF_BATCH && rereads_texels(pass)
                                        ? 0
                                        : tf_port_distance(guide, index, 1);
            if (index->count > index->step && distance < least) {
                least = distance;
                nearest = i;
            }
        }
        const tf_index chosen = pass->index[nearest];
        pass->index[nearest] = pass->index[place];
        pass->index[place] = chosen;
    }
}

/* Whether the groups go through the output from end to end, and do not each reach across it. */
static bool sweeps(tf_pass *pass)
{
    const tf_port *out = output_of(pass);
    int widest = 0;
    for (int i = 0; i < pass->indices; i++)
        if (tf_port_distance(out, &pass->index[i], pass->index[i].count / 2) >
            tf_port_distance(out, &pass->index[widest], pass->index[widest].count / 2))
            widest = i;
    return widest >= pass->dimensions;
}

/* Where the two reals of a complex point are neighbours, one access moves both. */
static void widen(const tf_pass *pass, tf_port *port)
{
    for (const tf_index *index = pass->index; index < pass->index + pass->indices; index++) {
        const bool packs = index == pass->index && pass->packing == TF_HALVES;
        if ((packs || (tf_is_paired(pass, index) && index->count % 2 == 0)) &&
            index->coordinate == TF_X && index->weight[TF_TIME] == 1 &&
            index->weight[TF_FREQUENCY] == 1)
            port->view.wide = tf_view_can_widen(&port->view, port->extent[TF_X]);
    }
}

static bool is_safe(tf_pass *pass)
{
    const tf_view *in = &input_of(pass)->view, *out = &output_of(pass)->view;
    return !pass->in_place ||
           (!moves_data(pass) && (in->object == out->object || tf_views_coincide(in, out)));
}

bool tf_assign_storage(const tf_problem *problem, tf_scratch_kind scratch, tf_passes *passes)
{
    const tf_view input = {.object = TF_INPUT_OBJECT, .array = problem->input};
    const tf_view output = {.object = TF_OUTPUT_OBJECT, .array = problem->output};
    memset(passes->scratch_bytes, 0, sizeof passes->scratch_bytes);
    if (scratch != TF_NO_SCRATCH && passes->count == 1)
        copy_input_first(passes);
    if (scratch != TF_NO_SCRATCH)
        place_in_scratch(problem, scratch, passes);
    else if (!place_in(passes, &output) && !(problem->in_place && place_in(passes, &input)))
        return false;
    input_of(&passes->pass[0])->view = input;
    for (int axis = 0; axis < TF_AXES && input.array.window; axis++)
        input_of(&passes->pass[0])->windowed |=
            (unsigned)(!problem->skip[axis] && input.array.extent[axis] > 1) << (axis + 1);
    output_of(&passes->pass[passes->count - 1])->view = output;
    bool descending = false;
    for (tf_pass *pass = passes->pass; pass < passes->pass + passes->count; pass++) {
        const tf_object in = input_of(pass)->view.object, out = output_of(pass)->view.object;
        pass->in_place =
            in == out || (problem->in_place && in <= TF_OUTPUT_OBJECT && out <= TF_OUTPUT_OBJECT);
        if (!tf_swaps(pass))
            add_lanes(pass);
        order_lines(pass);
        /* Each sweep starts where the last one ended, since that part is still in the caches. */
        pass->descending = descending;
        descending = descending != sweeps(pass);
        widen(pass, input_of(pass));
        widen(pass, output_of(pass));
        if (!is_safe(pass) || tf_pass_lines(pass) > INT32_MAX)
            return false;
    }
    return true;
}
