/* The tapers that an input can be multiplied by. */
#pragma once

#include "texfft.h"

/* The weight of stored value i of n. It is 1 for no window, and when n is 1. */
double tf_window(texfft_window window, size_t i, size_t n);
