/* A pass: one trip over the data, which loads lines, works on them in registers, and stores them.
 */
#pragma once

#include "math/problem.h"

/* A value's coordinates are its place in the batch, then along each axis. */
enum { TF_COORDINATES = 1 + TF_AXES, TF_ROW = TF_COORDINATES - 1 };

enum {
    TF_MOST_FACTORS = 5, /* Of one axis. */
    TF_MOST_DIGITS = TF_COORDINATES - 1 + TF_MOST_FACTORS - 1,
    TF_MOST_STAGES = 10,
    TF_MOST_STEPS = 6,
    TF_LARGEST_RADIX = 48,
};

/* What planning knows of a device. */
typedef struct tf_target {
    texfft_limits limits;
    size_t alignment; /* Of a storage buffer binding, in bytes. */
    bool software;    /* Compiling is slow, and shared memory has no banks. */
    bool relays;      /* A group may wait for one that has started. */
} tf_target;

/* The objects that a plan's passes work on. */
typedef enum tf_home {
    TF_HOME_INPUT,
    TF_HOME_KERNEL,
    TF_HOME_OUTPUT,
    TF_HOME_SCRATCH, /* Between axes. */
    TF_HOME_SPARE,   /* Between the factors of one axis, where neither end has room. */
    TF_HOME_CHIRP,   /* The spectrum of a long chirp, one for each axis. */
    TF_HOMES = TF_HOME_CHIRP + TF_AXES,
} tf_home;

/* An array. Index i of a coordinate adds i / tile * stride + i % tile * inner values to the offset.
 * In a texture the sum counts rows, and the last coordinate is the column. */
typedef struct tf_view {
    tf_home home;
    bool real, texture;
    size_t offset;
    size_t extent[TF_COORDINATES];
    size_t tile[TF_COORDINATES], stride[TF_COORDINATES], inner[TF_COORDINATES];
    texfft_format format;
    size_t corner[2];
} tf_view;

/* An axis of length n1 * n2 is indexed by i1 * n2 + i2 in time, and by i1 + n1 * i2 in frequency.
 */
typedef enum tf_order { TF_TIME_ORDER, TF_FREQUENCY_ORDER, TF_ORDERS } tf_order;

typedef enum tf_port_name { TF_PORT_INPUT, TF_PORT_KERNEL, TF_PORT_OUTPUT, TF_PORTS } tf_port_name;

/* How a pass reaches one array. */
typedef struct tf_port {
    tf_view view;
    tf_order order;
    size_t points;  /* Values in one line. Zero where the pass has no such port. */
    size_t members; /* Two where a line has a partner. */
    size_t extent;  /* Positions along the axis from here on read as zero, and are not written. */
    bool folded;    /* Positions past the middle of the extent are the conjugates of the others. */
    size_t period;  /* Of a folded port that is written: the axis's first factor. */
} tf_port;

/* One digit of a line's number: an index that the pass loops over. */
typedef struct tf_digit {
    int coordinate;
    size_t count;
    size_t weight[TF_ORDERS]; /* Its share of the coordinate, at a port of each order. */
    bool own;                 /* It is a factor of the axis that the pass transforms. */
    enum { TF_DIGIT_PLAIN, TF_DIGIT_PAIRED, TF_DIGIT_CHANNELS } kind;
    size_t scale; /* Indices for each value: 2 if paired, and the arrays of a texel for channels. */
} tf_digit;

/* How a real line of n samples becomes a complex one. */
typedef enum tf_packing {
    TF_UNPACKED, /* It is complex already, or gets zero for its imaginary part. */
    TF_HALVES,   /* Its even and odd samples make one line of n / 2 points. */
    TF_PAIRS,    /* A partner line is its imaginary part. */
} tf_packing;

/* What a kernel does between its load and its store. */
typedef struct tf_step {
    enum {
        TF_STEP_TRANSFORM,
        TF_STEP_TWIDDLE,  /* Joins this factor of the axis to the later ones. */
        TF_STEP_MULTIPLY, /* By the kernel port. */
        TF_STEP_CHIRP,    /* By Bluestein's chirp of the whole axis. */
    } kind;
    bool conjugate; /* Of the factor; a transform is then the inverse. */
} tf_step;

/* How a work group transforms its lines. */
typedef struct tf_shape {
    /* The product of the radices. Where it is not the pass's length, each transform is a
     * convolution within the kernel: Rader's if it is one less, and otherwise Bluestein's. */
    size_t length;
    size_t threads; /* For each line. */
    size_t lines;   /* In a group. */
    size_t values;  /* That one thread holds, at most. */
    int stages, radix[TF_MOST_STAGES];
    /* Where shared memory is short, the real and imaginary parts take turns in it, and after that
     * so do `chunks` parts of each line. */
    int chunks;
    bool split;
    double instructions; /* Of one line's stages. */
    double waiting;      /* Those that its idle threads could have run meanwhile. */
    double cost;         /* The model's microseconds for the pass. */
} tf_shape;

/* A pass's part in a relay. See relay.h. */
typedef struct tf_relay {
    enum { TF_RELAY_NONE, TF_RELAY_FIRST, TF_RELAY_SECOND } role;
    size_t blocks;
    size_t lead;     /* The blocks by which the first pass keeps ahead. */
    bool overwrites; /* The second pass works in place. */
} tf_relay;

typedef struct tf_pass {
    int coordinate;           /* Along which the lines run. */
    size_t length;            /* Of the complex transform of a line. */
    size_t stride[TF_ORDERS]; /* Positions between a line's points. */
    size_t chirp;             /* The length of the axis, for TF_STEP_CHIRP. */
    tf_packing packing;
    bool double_precision;
    bool in_place; /* The problem's input and output are one object. */
    double scale;
    int steps, digits;
    tf_step step[TF_MOST_STEPS];
    tf_digit digit[TF_MOST_DIGITS]; /* The fastest first. */
    tf_port port[TF_PORTS];
    tf_shape shape;
    tf_relay relay;
} tf_pass;

static inline size_t tf_view_term(const tf_view *view, int coordinate, size_t index)
{
    return index / view->tile[coordinate] * view->stride[coordinate] +
           index % view->tile[coordinate] * view->inner[coordinate];
}

static inline bool tf_same_object(bool in_place, tf_home a, tf_home b)
{
    return a == b || (in_place && a <= TF_HOME_OUTPUT && b <= TF_HOME_OUTPUT);
}

/* How many values apart two indices lie that are `step` apart. */
size_t tf_view_distance(const tf_view *view, int coordinate, size_t step);

size_t tf_port_value_bytes(const tf_pass *pass, tf_port_name port);

/* How many values apart a port's points lie, and its lines that differ by one in a digit. */
size_t tf_point_distance(const tf_pass *pass, tf_port_name port);
size_t tf_digit_distance(const tf_pass *pass, tf_port_name port, int digit);

/* Whether neighbouring lines are closer in the port's memory than neighbouring points. */
bool tf_port_across(const tf_pass *pass, tf_port_name port);

/* The values that a digit takes with `lines` in a group. The first may be padded to whole groups.
 */
size_t tf_digit_slots(const tf_pass *pass, int digit, size_t lines);

/* All line numbers, padding included. */
size_t tf_pass_lines(const tf_pass *pass, size_t lines);

bool tf_pass_works_in_place(const tf_pass *pass);

/* How often the steps transform a line. */
int tf_pass_transforms(const tf_pass *pass);
