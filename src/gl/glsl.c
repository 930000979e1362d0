/* The one prologue of every shader, the dump of sources, and the message for a rejected one. */
#include "gl/glsl.h"

#include "base/system.h"
#include "gl/hash.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *suffix, *version, *es_version;
} stages[TF_SHADER_STAGES] = {
    [TF_VERTEX_SHADER] = {"vertex", "vert", "330 core", "300 es"},
    [TF_FRAGMENT_SHADER] = {"fragment", "frag", "330 core", "300 es"},
    [TF_COMPUTE_SHADER] = {"compute", "comp", "430 core", "310 es"},
};

/* Left to its defaults, a phone would compute and fetch in half precision. */
static const char es_precisions[] = "precision highp float;\n"
                                    "precision highp int;\n"
                                    "precision highp sampler2D;\n"
                                    "precision highp usampler2D;\n"
                                    "precision highp sampler2DArray;\n"
                                    "precision highp sampler3D;\n";
static const char es_image_precisions[] = "precision highp image2D;\n"
                                          "precision highp image2DArray;\n"
                                          "precision highp image3D;\n";

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *next_line(const char *line)
{
    const char *end = line + strcspn(line, "\n");
    return end + (*end == '\n');
}

void tf_glsl_complete(tf_text *source, bool es, tf_shader_stage stage, const char *body)
{
    const char *rest = body;
    if (!starts_with(body, "#version")) {
        tf_text_printf(source, "#version %s\n",
                       es ? stages[stage].es_version : stages[stage].version);
        while (starts_with(rest, "#extension"))
            rest = next_line(rest);
        tf_text_append(source, body, (size_t)(rest - body));
        if (es)
            tf_text_add(source, es_precisions);
        if (es && stage == TF_COMPUTE_SHADER)
            tf_text_add(source, es_image_precisions);
    }
    tf_text_add(source, rest);
}

void tf_glsl_dump(tf_shader_stage stage, const char *source)
{
    tf_text path = {0};
    if (!tf_environment("TEXFFT_DUMP_SHADERS", &path))
        return;
    const tf_bytes bytes = {source, strlen(source)};
    tf_text_printf(&path, "/%016" PRIx64 ".%s", tf_hash(TF_HASH_START, bytes.data, bytes.count),
                   stages[stage].suffix);
    if (!path.failed)
        tf_file_replace(path.data, &bytes, 1);
    tf_text_free(&path);
}

/* The first line that a compiler's log blames, or 0. Drivers write "0:12", or "0(12)". */
static long blamed_line(const char *log)
{
    for (const char *at = strchr(log, '0'); at; at = strchr(at + 1, '0'))
        if ((at[1] == ':' || at[1] == '(') && isdigit((unsigned char)at[2]))
            return strtol(at + 2, NULL, 10);
    return 0;
}

texfft_status tf_glsl_rejected(tf_shader_stage stage, const char *source, const char *log)
{
    enum { LINES_AROUND_FAULT = 12 }; /* A whole kernel would not fit the message. */
    const long blamed = blamed_line(log);
    tf_text listing = {0};
    for (long line = 1; *source && (blamed == 0 || line - LINES_AROUND_FAULT <= blamed); line++) {
        if (line + LINES_AROUND_FAULT >= blamed)
            tf_text_printf(&listing, "\n%4ld  %.*s", line, (int)strcspn(source, "\n"), source);
        source = next_line(source);
    }
    tf_set_error("the driver rejected a %s shader: %s%s", stages[stage].name, log,
                 listing.data ? listing.data : "");
    tf_text_free(&listing);
    return TEXFFT_ERROR_DRIVER;
}
