/* The cost model's machine: an H100 under OpenGL. Other GPUs differ in scale more than in kind. */
#pragma once

/* From the data sheet, or measured directly. */
enum {
    WARP = 32,
    PROCESSORS = 132,
    SCHEDULERS = 4, /* In each, with a quarter of its registers. */
    MOST_WARPS = 64,
    MOST_GROUPS = 32,
    REGISTERS = 65536,
    SHARED_BYTES = 65536,  /* CUDA gets over three times as much. */
    SHARED_RESERVE = 1024, /* For each group. */
    CLOCKS_PER_US = 1980,
    SECTOR = 32,
    CACHE_LINE = 128,
    PAGE = 65536,
    ALIASING_BYTES = 4 * PAGE,
    NEAR_PAGES = 2100,       /* That the first address translation cache holds. */
    FAR_MIB = 600,           /* That the last one reaches. */
    CACHED_BYTES = 32 << 20, /* Of an array that stays in the cache whole. */
    /* With a shorter lead a relay's groups wait, and with twice as much the cache overflows. */
    LEAD_BYTES = 8 << 20,
    FAR_LEAD_BYTES = 12 << 20, /* Beyond FAR_MIB, where each group takes longer. */
    LARGEST_BLOCK_BYTES = 5 << 20,
};

/* Fitted to the times of some 13,000 kernels, so that each pass's fastest ranks first. The weights
 * make up for one another, so none is a measurement on its own. */
static const struct {
    double launch;       /* Microseconds for a dispatch and its barrier. */
    double memory_rate;  /* Bytes in a microsecond. */
    double cache_rate;   /* The same, while the data stays cached. */
    double cache_mib;    /* The largest footprint that does. */
    double cache_fade;   /* How much more leaves nothing cached. */
    double short_run;    /* Bytes lost with each run. */
    double ragged_run;   /* Bytes lost with each run that ends within a sector. */
    double aliased;      /* Bytes lost with each run, for each ALIASING_BYTES between them. */
    double skew;         /* Bytes lost with each run written across sectors. */
    double straddle;     /* The share lost where rows do not start on cache lines. */
    double piece;        /* The share lost when a warp's runs are one sector, */
    double cached_piece; /* and how much more of it in the cache. */
    double sliver;       /* For each run's worth of a sector that goes unused. */
    double both_short;   /* When neither end of a pass has long runs. */
    double near_miss;    /* Microseconds for a page beyond NEAR_PAGES, */
    double far_sweep;    /* and for one beyond FAR_MIB, */
    double far_short;    /* with this share more in short runs. */

    double twiddle;    /* Instructions for each value: its twiddle, */
    double turn;       /* a turn in shared memory, */
    double chunk;      /* each further chunk, */
    double access;     /* a load or a store, */
    double step;       /* another of the pass's steps, */
    double convolving; /* Bluestein's or Rader's products, */
    double mirror;     /* an exchange of whole lines, */
    double rader;      /* Rader's two, which scatter over the banks, */
    double scatter;    /* and each needless sector that its warp touches. */
    double odd;        /* A factor on butterflies that are not powers of two, */
    double large;      /* and on those above radix 16. */
    double idle;       /* What a thread with no butterfly counts for. */
    double uneven;     /* A factor on the exchanges of a length that is no power of two. */
    double guard;      /* Instructions for each value of a stage that leaves threads idle. */
    double busiest;    /* How much their wait counts in a group's life. */

    double registers;       /* For each value, */
    double whole_registers; /* and more where whole lines are exchanged; */
    double radix_registers; /* for the last stage's twiddles; */
    double spare_registers; /* for all else. */
    double doubt;           /* The compiler may take this share more registers, or fewer. */
    double spill;           /* The share lost for wanting twice the registers. */

    double thin;        /* The share lost when eight warps hide all latency. */
    double group_start; /* Clocks between the starts of groups. */
    double warp_start;  /* Clocks to start each warp of the first group. */
    double latency;     /* Clocks in a group's life: waiting for memory, */
    double barrier;     /* for each barrier, */
    double serial;      /* for each of a thread's instructions, */
    double transfer;    /* and for each point moved. */
    double fetch;       /* Clocks to fetch an instruction the first time. */
    double work_share;  /* Scales the multiprocessors' work. */
    double lone_wave;   /* A factor on the work where all groups start together. */
    double wave_share;  /* Scales the lives of their waves of groups. */
    double sharp;       /* The norm that combines the three times, */
    double overlap;     /* its growth with each group that overlaps, */
    double crowd;       /* and more where they fill the multiprocessor. */

    double ticket;           /* Clocks that a relay adds to each group's life, */
    double ticket_work;      /* instructions to each of its threads, */
    double relay_registers;  /* and registers. */
    double handover;         /* Microseconds between its passes, if one follows the other, */
    double crowded_handover; /* and the share lost there if groups of both are resident together. */
    double relay_start;      /* Microseconds to fill and drain, if they take turns. */
    double relay_memory;     /* Then there are factors on memory's time, */
    double relay_work;       /* on the multiprocessors' work, */
    double relay_norm;       /* and on the norm. */
    double coarse_blocks;    /* The share of memory's time lost when one block is the whole lead. */
    double far_blocks;       /* The same, where pages hold it back. */
    double far_crowd;        /* The share lost then with a multiprocessor full of warps. */
} fit = {
    .launch = 3.89,
    .memory_rate = 2.91e6,
    .cache_rate = 5.17e6,
    .cache_mib = 31.9,
    .cache_fade = 2.64,
    .short_run = 0.138,
    .ragged_run = 171,
    .aliased = 0.912,
    .skew = 49.1,
    .straddle = 0.0147,
    .piece = 0.301,
    .cached_piece = 2.26,
    .sliver = 1.6,
    .both_short = 0.536,
    .near_miss = 2.51e-5,
    .far_sweep = 0.0243,
    .far_short = 4.69,
    .twiddle = 11.1,
    .turn = 7.64,
    .chunk = 13.2,
    .access = 0.255,
    .step = 37.5,
    .convolving = 0.56,
    .mirror = 66.8,
    .rader = 108,
    .scatter = 2.28,
    .odd = 1.13,
    .large = 1.92,
    .idle = 0.081,
    .uneven = 1.55,
    .guard = 14.4,
    .busiest = 0.361,
    .registers = 1.63,
    .whole_registers = 1.21,
    .radix_registers = 0.241,
    .spare_registers = 15.2,
    .doubt = 0.254,
    .spill = 0.931,
    .thin = 1.29,
    .group_start = 257,
    .warp_start = 32.4,
    .latency = 281,
    .barrier = 75.1,
    .serial = 2.58,
    .transfer = 0.0174,
    .fetch = 0.884,
    .work_share = 0.511,
    .lone_wave = 0.803,
    .wave_share = 0.399,
    .sharp = 1.69,
    .overlap = 0.00256,
    .crowd = 0.619,
    .ticket = 3.47e3,
    .ticket_work = 265,
    .relay_registers = 2.34,
    .handover = 1.03,
    .crowded_handover = 0.105,
    .relay_start = 8.22,
    .relay_memory = 0.739,
    .relay_work = 0.941,
    .relay_norm = 0.971,
    .coarse_blocks = 0.459,
    .far_blocks = 1.74,
    .far_crowd = 0.595,
};
