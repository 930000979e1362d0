/* Finding the OpenGL functions of a context that the host made, when the host does not say how. */
#pragma once

#include "gl/functions.h"

/* The way to the functions of this thread's current context. Null if there is none. */
tf_gl_lookup tf_current_lookup(void);
