/* Each function sets some state to what would most harm a careless guest. */
#include "api/disturb.h"

enum { INDICES = 8, BUFFER_BYTES = 8192 };

static GLuint new_buffer(GLenum target)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, BUFFER_BYTES, NULL, GL_DYNAMIC_COPY);
    return buffer;
}

static GLuint new_texture(GLenum target)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static void use_program(void)
{
    const char *source = "#version 330 core\nvoid main() { gl_Position = vec4(0); }\n";
    const char *captured = "gl_Position";
    const GLuint program = glCreateProgram();
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
}

static void bind_vertices(void)
{
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    new_buffer(GL_ARRAY_BUFFER);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(1);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
}

static void bind_framebuffers(void)
{
    GLuint framebuffers[2];
    glGenFramebuffers(2, framebuffers);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    const GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT2, texture, 0);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT3, texture, 0);
    glDrawBuffer(GL_COLOR_ATTACHMENT2);
    glReadBuffer(GL_COLOR_ATTACHMENT3);
    glClearColor(1, 0.5F, 0.25F, 1);
    glEnable(GL_FRAMEBUFFER_SRGB);
}

static void narrow_the_view(void)
{
    glViewport(1, 2, 3, 1);
    glScissor(2, 1, 1, 1);
    glEnable(GL_SCISSOR_TEST);
    glDepthRange(1, 0.5);
}

static void use_many_viewports(void)
{
    for (GLuint i = 1; i < INDICES; i++) {
        glViewportIndexedf(i, (GLfloat)i, 0, 5, 6);
        glScissorIndexed(i, 0, (GLint)i, 2, 2);
    }
    glDisablei(GL_SCISSOR_TEST, 3);
}

static void mask_colours(void)
{
    for (GLuint i = 0; i < INDICES; i++)
        glColorMaski(i, i & 1, (i & 2) != 0, GL_FALSE, (i & 4) != 0);
}

static void blend(void)
{
    glEnable(GL_BLEND);
    glDisablei(GL_BLEND, 5);
    glBlendFunc(GL_ZERO, GL_ONE);
    glBlendEquation(GL_FUNC_REVERSE_SUBTRACT);
}

static void fail_every_test(void)
{
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_NEVER);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_NEVER, 0, 0);
    glEnable(GL_SAMPLE_COVERAGE);
    glSampleCoverage(0, GL_FALSE);
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_CLEAR);
}

static void cull(void)
{
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
}

static void draw_outlines(void)
{
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_POLYGON_SMOOTH);
}

static void discard_everything(void)
{
    glEnable(GL_RASTERIZER_DISCARD);
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_CLIP_DISTANCE5);
}

static void flip_clip_space(void)
{
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
}

static void fill_texture_units(void)
{
    for (GLuint unit = 0; unit < INDICES; unit++) {
        GLuint sampler = 0;
        glGenSamplers(1, &sampler);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glBindSampler(unit, sampler);
        glActiveTexture(GL_TEXTURE0 + unit);
        new_texture(GL_TEXTURE_2D);
        new_texture(GL_TEXTURE_2D_ARRAY);
        new_texture(GL_TEXTURE_3D);
        new_texture(GL_TEXTURE_BUFFER);
    }
    glActiveTexture(GL_TEXTURE6);
}

static void fill_image_units(void)
{
    for (GLuint unit = 0; unit < INDICES; unit++) {
        const GLuint texture = new_texture(GL_TEXTURE_3D);
        glTexStorage3D(GL_TEXTURE_3D, 2, GL_RG16UI, 4, 4, 4);
        glBindImageTexture(unit, texture, 1, GL_FALSE, 1, GL_READ_WRITE, GL_RG16UI);
    }
}

static void bind_ranges(GLenum target)
{
    for (GLuint i = 0; i < INDICES; i++)
        if (i % 2)
            glBindBufferBase(target, i, new_buffer(target));
        else
            glBindBufferRange(target, i, new_buffer(target), 256 * (GLintptr)(i + 1), 64);
    new_buffer(target);
}

static void bind_uniform_buffers(void)
{
    bind_ranges(GL_UNIFORM_BUFFER);
}

static void bind_storage_buffers(void)
{
    bind_ranges(GL_SHADER_STORAGE_BUFFER);
}

static void bind_transfer_buffers(void)
{
    new_buffer(GL_PIXEL_PACK_BUFFER);
    new_buffer(GL_PIXEL_UNPACK_BUFFER);
    new_buffer(GL_COPY_READ_BUFFER);
    new_buffer(GL_COPY_WRITE_BUFFER);
    new_buffer(GL_TEXTURE_BUFFER);
}

static void scramble_pixel_store(void)
{
    const GLenum names[] = {
        GL_PACK_ROW_LENGTH,    GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,    GL_PACK_SKIP_ROWS,
        GL_PACK_SKIP_IMAGES,   GL_PACK_SWAP_BYTES,   GL_PACK_LSB_FIRST,      GL_UNPACK_ROW_LENGTH,
        GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES,
        GL_UNPACK_SWAP_BYTES,  GL_UNPACK_LSB_FIRST,
    };
    for (GLint i = 0; i < (GLint)(sizeof names / sizeof *names); i++)
        glPixelStorei(names[i], i + 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
}

static void use_fixed_functions(void)
{
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_NEVER, 0);
    glEnable(GL_POLYGON_STIPPLE);
    /* From host memory: NVIDIA's driver warns when it has to read a buffer for this. */
    static const GLubyte nothing_drawn[32 * 4];
    GLint unpack_buffer = 0;
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &unpack_buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPolygonStipple(nothing_drawn);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)unpack_buffer);
    glPolygonMode(GL_BACK, GL_POINT);
    glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
    glPixelTransferf(GL_RED_SCALE, 0.5F);
    glPixelTransferf(GL_GREEN_BIAS, 3);
    glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
}

static void record_feedback(void)
{
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, new_buffer(GL_TRANSFORM_FEEDBACK_BUFFER));
    glBeginTransformFeedback(GL_POINTS);
}

static void nothing(void)
{
}

const disturbance disturbances[] = {
    {"a new context", nothing, 33, false},
    {"program", use_program, 33, false},
    {"vertex state", bind_vertices, 33, false},
    {"framebuffers", bind_framebuffers, 33, false},
    {"viewport and scissor", narrow_the_view, 33, false},
    {"viewport arrays", use_many_viewports, 41, false},
    {"colour masks", mask_colours, 33, false},
    {"blending", blend, 33, false},
    {"fragment tests", fail_every_test, 33, false},
    {"culling", cull, 33, false},
    {"polygon mode", draw_outlines, 33, false},
    {"discard and clipping", discard_everything, 33, false},
    {"clip control", flip_clip_space, 45, false},
    {"texture units", fill_texture_units, 33, false},
    {"image units", fill_image_units, 43, false},
    {"uniform buffers", bind_uniform_buffers, 33, false},
    {"storage buffers", bind_storage_buffers, 43, false},
    {"transfer buffers", bind_transfer_buffers, 33, false},
    {"fixed functions", use_fixed_functions, 33, true},
    {"pixel store", scramble_pixel_store, 33, false},
    {"transform feedback", record_feedback, 40, false},
    {NULL, NULL, 0, false},
};
