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
    PAGE = 65536,
    NEAR_PAGES = 2100, /* That the first address translation cache holds. */
    FAR_MIB = 600,     /* That the last one reaches. */
    LEAD_BYTES =
        8 << 20, /* With less, a relay's groups wait. With twice it, the cache overflows. */
    LARGEST_BLOCK_BYTES = 5 << 20,
    CACHED_BYTES = 32 << 20, /* Of an array that stays in the cache whole. */
};

/* Fitted to the times of 4,400 kernels, so that each pass's fastest ranks first. */
static const struct {
    double launch;          /* Microseconds for a dispatch and its barrier. */
    double memory_rate;     /* Bytes in a microsecond. */
    double cache_rate;      /* The same, while the data stays cached. */
    double cache_mib;       /* The largest footprint that does. */
    double cache_fade;      /* How much more leaves nothing cached. */
    double short_run;       /* Bytes lost with each run. */
    double piece;           /* The share lost when a warp's runs are one sector, */
    double cached_piece;    /* and how much more of it in the cache. */
    double sliver;          /* For each run's worth of a sector that goes unused. */
    double skew;            /* Bytes lost with each run written across sectors. */
    double both_short;      /* When neither end of a pass has long runs. */
    double near_miss;       /* Microseconds for a page beyond NEAR_PAGES, */
    double far_sweep;       /* and for one beyond FAR_MIB, */
    double far_short;       /* with this share more in short runs. */
    double twiddle;         /* Instructions for each value: its twiddle, */
    double turn;            /* a turn in shared memory, */
    double chunk;           /* each further chunk, */
    double access;          /* a load or a store, */
    double step;            /* another of the pass's steps, */
    double convolving;      /* Bluestein's or Rader's products, */
    double mirror;          /* an exchange of whole lines, */
    double scatter;         /* and each needless sector that its warp touches. */
    double odd;             /* A factor on butterflies that are not powers of two, */
    double large;           /* and on those above radix 16. */
    double idle;            /* What a thread with no butterfly counts for. */
    double thin;            /* The share lost when eight warps hide all latency. */
    double registers;       /* For each value, */
    double whole_registers; /* and more where whole lines are exchanged; */
    double radix_registers; /* for the last stage's twiddles; */
    double spare_registers; /* for all else. */
    double spill;           /* The share lost for wanting twice the registers. */
    double group_start;     /* Clocks between the starts of groups. */
    double latency;         /* Clocks in a group's life: waiting for memory, */
    double barrier;         /* for each barrier, */
    double serial;          /* for each of a thread's instructions, */
    double transfer;        /* and for each point moved. */
    double fetch;           /* Clocks to fetch an instruction the first time. */
    double work_share;      /* Scales the multiprocessors' work. */
    double wave_share;      /* Scales the lives of their waves of groups. */
    double sharp;           /* The norm that combines the three times, */
    double overlap;         /* its growth with each group that overlaps, */
    double crowd;           /* and more where they fill the multiprocessor. */
    double ticket;          /* Clocks that a relay adds to each group's life, */
    double ticket_work;     /* and instructions to each of its threads. */
    double handover;        /* Microseconds that replace its second launch, */
    double relay_memory;    /* and factors on its memory's time, */
    double relay_norm;      /* and on its norm. */
    double relay_work;      /* The same for its multiprocessors' work. */
    double relay_registers; /* That it takes beyond its passes'. */
    double ragged_run;      /* Bytes lost with each run that ends within a sector. */
} fit = {
    .launch = 4.12,
    .memory_rate = 3.01e6,
    .cache_rate = 6.25e6,
    .cache_mib = 30.5,
    .cache_fade = 4.64,
    .short_run = 0.448,
    .piece = 0.599,
    .cached_piece = 0.255,
    .sliver = 1.45,
    .skew = 41.1,
    .both_short = 0.272,
    .near_miss = 4.99e-5,
    .far_sweep = 0.0302,
    .far_short = 1.03,
    .twiddle = 4.21,
    .turn = 4.33,
    .chunk = 4.85,
    .access = 5.21,
    .step = 22.8,
    .convolving = 0.952,
    .mirror = 27.2,
    .scatter = 0.399,
    .odd = 1.94,
    .large = 0.933,
    .idle = 0.921,
    .thin = 0.811,
    .registers = 1.72,
    .whole_registers = 1.31,
    .radix_registers = 0.187,
    .spare_registers = 12.3,
    .spill = 1.41,
    .group_start = 224,
    .latency = 529,
    .barrier = 74.9,
    .serial = 1.92,
    .transfer = 0.06,
    .fetch = 1.88,
    .work_share = 0.767,
    .wave_share = 0.0987,
    .sharp = 1.23,
    .overlap = 0.0331,
    .crowd = 0.277,
    .ticket = 1.91e3,
    .ticket_work = 15.8,
    .handover = 7.82,
    .relay_memory = 0.719,
    .relay_norm = 0.917,
    .relay_work = 1.29,
    .relay_registers = 2.8,
    .ragged_run = 20.4,
};
