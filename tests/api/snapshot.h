/* A record of the host's OpenGL state, made apart from the state guard and wider than it. */
#pragma once

#include "common/opengl.h"
#include "gl/device.h"

typedef struct snapshot {
    size_t count;
    struct {
        GLenum name;
        GLuint index;
        double value[4];
    } entry[768];
} snapshot;

void snapshot_take(const tf_driver *driver, snapshot *s);

/* Fails the test, naming the first piece of state that is no longer as recorded. */
void snapshot_expect(const tf_driver *driver, const snapshot *recorded, const char *when);
