/* OpenGL contexts with no window, which any thread may borrow. */
#pragma once

#include "gl/native/native.h"

typedef struct tf_headless tf_headless;

/* Creates a context and makes it current on this thread. */
texfft_status tf_headless_create(tf_headless **headless, int device, bool es);

/* What a thread had current before a headless context borrowed it. */
typedef struct tf_loan {
    const tf_headless *borrower; /* Null where nothing was borrowed. */
    tf_native former;
} tf_loan;

/* Makes the context current on this thread, unless it is already. That fails while another thread
 * has it, and then leaves none current, so that no command can reach the wrong one. Either way,
 * give the thread back afterwards. Accepts null. */
texfft_status tf_headless_borrow(const tf_headless *headless, tf_loan *loan);
void tf_headless_give_back(const tf_loan *loan);

/* Accepts null. */
void tf_headless_destroy(tf_headless *headless);
