/* Fills a context's table of OpenGL functions. */
#include "gl/functions.h"

#include <string.h>

/* ISO C has no cast from a data pointer to a function pointer, though every system allows it. */
bool tf_gl_load_one(void *field, tf_gl_lookup lookup, const char *name)
{
    const void *address = lookup(name);
    memcpy(field, &address, sizeof address);
    return address != NULL;
}

void *tf_gl_address(tf_gl_function function)
{
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

const char *tf_gl_load(tf_gl *gl, tf_gl_lookup lookup)
{
    const char *missing = NULL;
#define LOAD(result, name, parameters) tf_gl_load_one(&gl->name, lookup, "gl" #name);
#define CHECK(result, name, parameters) missing = gl->name ? missing : "gl" #name;
    TF_GL_COMMON_FUNCTIONS(LOAD)
    TF_GL_OPTIONAL_FUNCTIONS(LOAD)
    TF_GL_COMMON_FUNCTIONS(CHECK)
    return missing;
}
