/* Reads XML with expat, and makes a copy of it in which a visitor has changed some elements. */
#pragma once

#include "base/text.h"
#include "io/metadata.h"

typedef struct io_element {
    const char *name;       /* Without its prefix. */
    const char *full_name;  /* With it. */
    const char **attribute; /* Names and values in turn, and then null. */
    int depth;              /* The root's is 1. */
} io_element;

typedef enum io_verdict {
    IO_KEEP,
    IO_DROP,     /* With all that it holds. */
    IO_REPLACED, /* The visitor has written another start tag. */
} io_verdict;

typedef struct io_xml io_xml;
struct io_xml {
    io_verdict (*start)(io_xml *xml, const io_element *element);
    /* May be null. `text` is what the element held after its last child. It is called for dropped
     * elements too, and before the end tag of others is copied. */
    void (*end)(io_xml *xml, const io_element *element, const char *text);
    void *user;
    tf_text copy;
};

/* False if it is not well formed, or memory ran out. Either way, free xml->copy. */
bool io_xml_visit(io_xml *xml, const io_blob *document);

/* Replaces the document by the visitor's copy. One that is not well formed stays as it is. */
texfft_status io_xml_edit(io_xml *xml, io_blob *document);

/* Null or `fallback` when the element lacks it. */
const char *io_attribute(const io_element *element, const char *name);
double io_attribute_number(const io_element *element, const char *name, double fallback);

/* Writes the element's start tag with `changes`: names and values in turn, and then null. A null
 * value removes its attribute. */
io_verdict io_xml_replace(io_xml *xml, const io_element *element, const char *const *changes);
