/* A pass: one trip over the data. Each work group loads a tile, transforms it along up to three
 * dimensions, and stores it. A dimension is a whole axis, or one factor of an axis that is cut. */
#pragma once

#include "compute/plan/view.h"
#include "math/lower.h"

enum {
    TF_MOST_FACTORS = 5, /* Of one axis. */
    TF_MOST_INDICES = 1 + TF_AXES * TF_MOST_FACTORS,
    TF_MOST_STAGES = 10,
};

/* An axis of length n1 * n2 is indexed by i1 * n2 + i2 in time, and by i1 + n1 * i2 in frequency.
 * An array that is the same all along a coordinate ignores it. */
typedef enum tf_order { TF_TIME, TF_FREQUENCY, TF_IGNORED, TF_ORDERS } tf_order;

/* One index of the data: the batch, an axis, or a factor of one. */
typedef struct tf_index {
    int coordinate;
    size_t count;
    size_t weight[TF_ORDERS]; /* What each step adds to the coordinate, in each order. */
    size_t step;              /* From one line to the next: 2 for pairs, or the lanes. */
} tf_index;

typedef enum tf_port_name { TF_INPUT_PORT, TF_KERNEL_PORT, TF_OUTPUT_PORT, TF_PORTS } tf_port_name;

/* How a pass reaches one array. */
typedef struct tf_port {
    bool used;
    tf_view view;
    tf_order order[TF_COORDINATES];
    size_t extent[TF_COORDINATES]; /* From here on it reads as zero, and is not written. */
    size_t points;                 /* Values along the first dimension. */
    /* Only half of a real signal's spectrum is stored. The rest is its conjugate, mirrored along
     * each coordinate that has its length here. */
    size_t mirror[TF_COORDINATES];
    size_t period;     /* Of a mirrored port that is written: the first factor of x. */
    size_t swapped;    /* If not zero, point j * swapped + l lies as if l were its slower digit. */
    unsigned windowed; /* A bit for each coordinate that the array's window tapers. */
    bool cosine;       /* It is an end of a cosine or sine transform. */
} tf_port;

/* How a real line of n samples becomes a complex one. */
typedef enum tf_packing {
    TF_UNPACKED, /* It is complex already, or gets zero for its imaginary part. */
    TF_HALVES,   /* Its even and odd samples make one line of n / 2 points. */
    TF_PAIRS,    /* A neighbouring line is its imaginary part. */
} tf_packing;

typedef enum tf_direction {
    TF_FORWARD,
    TF_BACKWARD,   /* The inverse, which is the forward pass's mirror image. */
    TF_ROUND_TRIP, /* Forward, times the kernel port, and backward. */
} tf_direction;

typedef struct tf_stages {
    int count, radix[TF_MOST_STAGES];
} tf_stages;

/* How a work group does a pass. */
typedef struct tf_shape {
    int lines;   /* In a tile. A line is all that the dimensions and the lanes span. */
    int threads; /* In a group. */
    /* Of an exchange through shared memory. With two, the real and imaginary parts take turns, and
     * with more each of them goes in chunks. */
    int turns;
    int shared_bytes; /* Up to which exchanges may be padded. */
    tf_stages stages[TF_AXES];
    /* If not zero, a lone dimension starts with a stage of this radix, which has no butterfly. It
     * is a convolution of `padded` points in `inner` stages: Rader's if that is one less, and
     * otherwise Bluestein's. */
    int prime, padded;
    tf_stages inner;
    bool joined; /* The first two dimensions meet in registers, with no exchange between them. */
    /* An exchange is added after the load, or before the store, to make it contiguous. */
    bool transposes[2];
} tf_shape;

typedef struct tf_pass {
    tf_direction direction;
    /* The dimensions, in the forward order, and then the indices that number the lines, fastest
     * first. */
    int dimensions, indices;
    tf_index index[TF_MOST_INDICES];
    /* Lines that must share a tile: members of the batch that share a texel or, along an axis,
     * neighbours that swap places with the points. */
    size_t lanes;
    int lane_coordinate;
    tf_packing packing; /* Of the first dimension. */
    size_t chirp;       /* The length of an axis that goes by Bluestein's method in many passes. */
    bool chirped;       /* This is the first or the last of them. */
    bool inverse_chirp, conjugate_kernel;
    tf_operation cosine; /* Where a port says so. */
    bool orthogonal, double_precision;
    bool in_place;   /* It reads and writes one object. */
    bool descending; /* Its groups take the lines from the last to the first. */
    double scale;
    tf_epilogue epilogue;
    tf_port port[TF_PORTS];
    tf_shape shape;
} tf_pass;

static inline size_t tf_port_weight(const tf_port *port, const tf_index *index)
{
    return index->weight[port->order[index->coordinate]];
}

/* How many values apart two neighbours along an index lie, or two that are `steps` apart. */
static inline size_t tf_port_distance(const tf_port *port, const tf_index *index, size_t steps)
{
    return tf_view_distance(&port->view, index->coordinate, steps * tf_port_weight(port, index));
}

/* Whether a dimension is followed by twiddles, which join it to the later factors of its axis. */
static inline bool tf_is_twiddled(const tf_index *dimension)
{
    return dimension->weight[TF_TIME] > 1;
}

static inline bool tf_is_paired(const tf_pass *pass, const tf_index *index)
{
    return index->step == 2 && index->coordinate != pass->lane_coordinate;
}

static inline bool tf_counts_lanes(const tf_pass *pass, const tf_index *index)
{
    return index->step > 1 && index->coordinate == pass->lane_coordinate;
}

static inline bool tf_swaps(const tf_pass *pass)
{
    return pass->lane_coordinate != TF_BATCH;
}

/* The caller may still be drawing from its array, so a first pass that stores there needs one. */
static inline bool tf_needs_leading_barrier(const tf_pass *first)
{
    return first->port[TF_OUTPUT_PORT].view.object <= TF_OUTPUT_OBJECT;
}

static inline bool tf_has_cosine(const tf_pass *pass)
{
    return pass->cosine.type != 0;
}

/* Whether the last exchange, and not the store, interleaves the halves of a type 3 cosine
 * transform. */
static inline bool tf_reorders(const tf_pass *pass)
{
    return pass->shape.transposes[1] && pass->cosine.type == 3 &&
           pass->port[TF_INPUT_PORT].cosine && pass->port[TF_OUTPUT_PORT].cosine;
}

static inline bool tf_by_rader(const tf_shape *shape)
{
    return shape->padded + 1 == shape->prime;
}

/* The values that index i takes in the numbers of lines. The fastest may be padded to whole tiles.
 */
size_t tf_line_digits(const tf_pass *pass, int i);

/* All numbers of lines, padding included. */
size_t tf_pass_lines(const tf_pass *pass);

/* What each lane adds to its coordinate at a port. */
size_t tf_lane_weight(const tf_pass *pass, const tf_port *port);

/* The furthest that the pass goes along a coordinate of a port, before any mirroring. */
size_t tf_port_last(const tf_pass *pass, const tf_port *port, int coordinate);

/* Appends the line that texfft_plan_describe() gives. */
struct tf_text;
void tf_pass_describe(const tf_pass *pass, struct tf_text *text);
