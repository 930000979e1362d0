/* OpenGL by its own names, for tests and programs that play the host. Link with opengl_dep. */
#pragma once

#include "gl/functions.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
