/* Whatever the visitor leaves alone goes through expat's default handler, and so is copied as it
 * was written. */
#include "io/xml.h"

#include <expat.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct visit {
    io_xml *xml;
    XML_Parser parser;
    int depth, dropped_at; /* The second is zero outside a dropped element. */
    tf_text replaced;      /* For each open element, whether its start tag was replaced. */
    tf_text text;
} visit;

static io_element element_of(const char *name, const char **attribute, int depth)
{
    static const char *none[] = {NULL};
    const char *colon = strchr(name, ':');
    return (io_element){colon ? colon + 1 : name, name, attribute ? attribute : none, depth};
}

static void on_other(void *user, const char *bytes, int count)
{
    visit *state = user;
    if (!state->dropped_at)
        tf_text_append(&state->xml->copy, bytes, (size_t)count);
}

static void on_text(void *user, const char *bytes, int count)
{
    visit *state = user;
    tf_text_append(&state->text, bytes, (size_t)count);
    XML_DefaultCurrent(state->parser);
}

/* The copy is in UTF-8, whatever the original was in. */
static void on_declaration(void *user, const char *version, const char *encoding, int standalone)
{
    (void)version, (void)encoding, (void)standalone;
    tf_text_add(&((visit *)user)->xml->copy, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
}

static void on_start(void *user, const char *name, const char **attribute)
{
    visit *state = user;
    const io_element element = element_of(name, attribute, ++state->depth);
    const io_verdict verdict = state->xml->start(state->xml, &element);
    state->text.length = 0;
    tf_text_add(&state->replaced, verdict == IO_REPLACED ? "y" : "n");
    if (verdict == IO_DROP && !state->dropped_at)
        state->dropped_at = state->depth;
    if (verdict == IO_KEEP)
        XML_DefaultCurrent(state->parser);
}

static void on_end(void *user, const char *name)
{
    visit *state = user;
    io_xml *xml = state->xml;
    const io_element element = element_of(name, NULL, state->depth);
    if (xml->end)
        xml->end(xml, &element, state->text.length ? state->text.data : "");
    if (!state->replaced.failed && state->replaced.data[--state->replaced.length] == 'y')
        tf_text_printf(&xml->copy, "</%s>", name);
    else
        XML_DefaultCurrent(state->parser);
    state->text.length = 0;
    if (state->dropped_at == state->depth--)
        state->dropped_at = 0;
}

bool io_xml_visit(io_xml *xml, const io_blob *document)
{
    visit state = {xml, XML_ParserCreate(NULL), .depth = 0};
    if (!state.parser)
        return false;
    XML_SetUserData(state.parser, &state);
    XML_SetElementHandler(state.parser, on_start, on_end);
    XML_SetCharacterDataHandler(state.parser, on_text);
    XML_SetXmlDeclHandler(state.parser, on_declaration);
    XML_SetDefaultHandler(state.parser, on_other);
    const char *text = document->size ? (const char *)document->bytes : "";
    const bool good = document->size <= INT_MAX &&
                      XML_Parse(state.parser, text, (int)strlen(text), XML_TRUE) == XML_STATUS_OK &&
                      !state.text.failed && !state.replaced.failed && !xml->copy.failed;
    XML_ParserFree(state.parser);
    tf_text_free(&state.text);
    tf_text_free(&state.replaced);
    return good;
}

texfft_status io_xml_edit(io_xml *xml, io_blob *document)
{
    if (io_xml_visit(xml, document) || xml->copy.failed)
        return io_blob_take_text(document, &xml->copy);
    tf_text_free(&xml->copy);
    return TEXFFT_OK;
}

static const char *const *find_pair(const char *const *pairs, const char *name)
{
    while (*pairs && strcmp(*pairs, name) != 0)
        pairs += 2;
    return *pairs ? pairs : NULL;
}

const char *io_attribute(const io_element *element, const char *name)
{
    const char *const *pair = find_pair(element->attribute, name);
    return pair ? pair[1] : NULL;
}

double io_attribute_number(const io_element *element, const char *name, double fallback)
{
    const char *text = io_attribute(element, name);
    char *end = NULL;
    const double number = text ? strtod(text, &end) : NAN;
    return end != text && isfinite(number) ? number : fallback;
}

static void add_attribute(tf_text *copy, const char *name, const char *value)
{
    tf_text_printf(copy, " %s=\"", name);
    for (; *value; value++)
        if (strchr("<>&\"\t\n\r", *value))
            tf_text_printf(copy, "&#%d;", *value);
        else
            tf_text_append(copy, value, 1);
    tf_text_add(copy, "\"");
}

io_verdict io_xml_replace(io_xml *xml, const io_element *element, const char *const *changes)
{
    tf_text_printf(&xml->copy, "<%s", element->full_name);
    for (const char *const *pair = element->attribute; *pair; pair += 2) {
        const char *const *change = find_pair(changes, *pair);
        if (!change || change[1])
            add_attribute(&xml->copy, *pair, (change ? change : pair)[1]);
    }
    for (; *changes; changes += 2)
        if (changes[1] && !io_attribute(element, *changes))
            add_attribute(&xml->copy, changes[0], changes[1]);
    tf_text_add(&xml->copy, ">");
    return IO_REPLACED;
}
