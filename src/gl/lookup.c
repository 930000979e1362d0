/* Asks EGL, then GLX, whether the current context is theirs. A context can be current only through
 * a library that is loaded already, so none is loaded here. */
#include "gl/lookup.h"

#include "base/system.h"
#include "math/integer.h"

#include <string.h>

static const struct {
    const char *library, *current, *lookup;
} interfaces[] = {
    {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
    {"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
    {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
};

tf_gl_lookup tf_current_lookup(void)
{
    for (size_t i = 0; i < TF_COUNT(interfaces); i++) {
        void *library = tf_library_open(interfaces[i].library, true);
        const void *addresses[] = {tf_library_symbol(library, interfaces[i].current),
                                   tf_library_symbol(library, interfaces[i].lookup)};
        void *(*current)(void);
        tf_gl_lookup lookup;
        memcpy(&current, &addresses[0], sizeof current);
        memcpy(&lookup, &addresses[1], sizeof lookup);
        if (current && current())
            return lookup;
    }
    return NULL;
}
