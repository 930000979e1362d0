/* The window system's side of OpenGL: making contexts, and finding their functions. A build has one
 * of egl.c, wgl.c, cgl.c and webgl.c. */
#pragma once

#include "gl/functions.h"
#include "texfft.h"

/* The desktop versions to ask for, highest first: some drivers give exactly the one asked. */
static const int tf_gl_versions[] = {46, 45, 44, 43, 42, 41, 40, 33};

/* A context, and the handles that it is made current with. Those not needed are null. */
typedef struct tf_native {
    void *context, *display, *draw, *read;
} tf_native;

/* Devices that can give a context. Hardware comes first. */
int tf_native_count(void);

/* Makes a context with no window: desktop OpenGL, unless `es` is set or the device has none.
 * Destroy it even after a failure. */
texfft_status tf_native_create(tf_native *made, int device, bool es);

/* The context must not be current. */
void tf_native_destroy(const tf_native *made);

tf_native tf_native_current(void);

/* With a null context, it leaves none current. */
texfft_status tf_native_make_current(const tf_native *native);

/* The way to the functions of this thread's current context. Null if there is none. */
tf_gl_lookup tf_native_lookup(void);
