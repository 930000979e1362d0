/* Splits a transform over any axes of an array into plans of rank three at most. It needs no GPU.
 */
#pragma once

#include "io/picture.h"

typedef struct cli_axes {
    int count, at[IO_MAX_RANK];    /* Distinct, from 0. A real transform halves the last one. */
    bool classic;                  /* The radix-2 schedule, with these stages: */
    int switch_stage[IO_MAX_RANK]; /* One for each axis of the array. */
} cli_axes;

typedef struct cli_steps {
    int count;
    texfft_plan_desc at[IO_MAX_RANK];
} cli_steps;

/* `shape` is that of the signal, in tight C order on the host. The steps run in order and in
 * place. A real one is the first going forward, and the last coming back. Each norm scales by a
 * power of N, so the steps' own scales multiply to the whole's. */
cli_steps cli_split_transform(const io_shape *shape, const cli_axes *axes, texfft_kind kind);

/* The shape of the spectrum of a real signal. */
io_shape cli_halved_shape(const io_shape *shape, const cli_axes *axes);
