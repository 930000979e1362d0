/* The life of a headless context, the same on every window system. */
#include "gl/headless.h"

#include "base/error.h"

#include <stdlib.h>

struct tf_headless {
    tf_native native;
};

static void make_none_current(const tf_headless *headless)
{
    tf_native_make_current(&(tf_native){.display = headless->native.display});
}

texfft_status tf_headless_create(tf_headless **headless, int device, bool es)
{
    *headless = calloc(1, sizeof **headless);
    if (!*headless)
        return TF_OUT_OF_MEMORY();
    texfft_status status = tf_native_create(&(*headless)->native, device, es);
    if (status == TEXFFT_OK)
        status = tf_native_make_current(&(*headless)->native);
    if (status != TEXFFT_OK) {
        tf_headless_destroy(*headless);
        *headless = NULL;
    }
    return status;
}

texfft_status tf_headless_borrow(const tf_headless *headless, tf_loan *loan)
{
    *loan = (tf_loan){0};
    if (!headless)
        return TEXFFT_OK;
    const tf_native former = tf_native_current();
    if (former.context == headless->native.context)
        return TEXFFT_OK;
    *loan = (tf_loan){headless, former};
    const texfft_status status = tf_native_make_current(&headless->native);
    if (status != TEXFFT_OK)
        make_none_current(headless);
    return status;
}

void tf_headless_give_back(const tf_loan *loan)
{
    if (loan->former.context)
        tf_native_make_current(&loan->former);
    else if (loan->borrower)
        make_none_current(loan->borrower);
}

void tf_headless_destroy(tf_headless *headless)
{
    if (!headless)
        return;
    if (headless->native.context && tf_native_current().context == headless->native.context)
        make_none_current(headless);
    tf_native_destroy(&headless->native);
    free(headless);
}
