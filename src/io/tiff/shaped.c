/* Reads and writes tifffile's description with jansson. */
#include "io/tiff/shaped.h"

#include "io/order.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static json_t *parse(const io_blob *description)
{
    return description->size
               ? json_loadb((const char *)description->bytes, description->size, 0, NULL)
               : NULL;
}

bool io_shaped_read(io_shaped *shaped, const io_blob *description)
{
    json_t *root = parse(description);
    const json_t *shape = json_object_get(root, "shape");
    const size_t rank = json_array_size(shape);
    const char *names = json_string_value(json_object_get(root, "axes"));
    *shaped = (io_shaped){.axes.guessed = !names || strlen(names) != rank,
                          .truncated = json_is_true(json_object_get(root, "truncated"))};
    shaped->has_more = json_object_size(root) > 1u + shaped->truncated;
    bool good = rank >= 1 && rank <= IO_MAX_RANK;
    for (size_t i = 0; good && i < rank; i++) {
        const json_int_t length = json_integer_value(json_array_get(shape, i));
        const bool known = names && !shaped->axes.guessed && strchr("TZCYXS", names[i]) &&
                           !strchr(shaped->axes.names, names[i]);
        good = length > 0;
        io_axes_add(&shaped->axes, *(known ? &names[i] : "?"), (size_t)length);
    }
    json_decref(root);
    return good;
}

texfft_status io_shaped_write(io_blob *description, const io_blob *original, const io_axes *axes)
{
    json_t *root = parse(original), *shape = json_array();
    root = root ? root : json_object();
    int failed = 0;
    for (int i = 0; i < axes->shape.rank; i++)
        failed |= json_array_append_new(shape, json_integer((json_int_t)axes->shape.size[i]));
    /* tifffile has more letters, and Q for none. */
    const char *old = json_equal(shape, json_object_get(root, "shape"))
                          ? json_string_value(json_object_get(root, "axes"))
                          : NULL;
    char names[IO_MAX_RANK + 1] = "";
    for (int i = 0; i < axes->shape.rank; i++) {
        const bool vague = axes->names[i] == '?' || axes->names[i] == 'S';
        if (vague && old && strlen(old) == strlen(axes->names))
            names[i] = old[i];
        else
            names[i] = *(axes->names[i] == '?' ? "Q" : &axes->names[i]);
    }
    failed |= json_object_set_new(root, "shape", shape);
    json_object_del(root, "truncated");
    if (axes->guessed)
        json_object_del(root, "axes");
    else
        failed |= json_object_set_new(root, "axes", json_string(names));
    char *text = failed ? NULL : json_dumps(root, JSON_ENSURE_ASCII);
    json_decref(root);
    if (!text)
        return TF_OUT_OF_MEMORY();
    const texfft_status status = io_blob_set(description, text, strlen(text));
    free(text);
    return status;
}
