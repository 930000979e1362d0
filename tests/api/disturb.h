/* Ways for a host to leave OpenGL's state. They add up when they are applied in order, and what
 * they create dies with the context. */
#pragma once

#include "common/opengl.h"
#include "gl/device.h"

typedef struct disturbance {
    const char *name;
    void (*apply)(void);
    int version; /* The least that has this state. */
    bool compatibility_only;
} disturbance;

/* Ends with a null name. */
extern const disturbance disturbances[];
