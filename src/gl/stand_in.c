/* The texture that stands in for an output, and the draw that copies it. */
#include "gl/stand_in.h"

#include "gl/program.h"

#include "cover.vert.h"
#include "stand_in.frag.h"

static texfft_status acquire_program(tf_device *device, const tf_array *output, GLuint *program)
{
    tf_text fragment = {0};
    tf_text_printf(&fragment, "#define SAMPLER %s\n#define LAYERED %d\n",
                   tf_texture_kind_of(output)->sampler, tf_has_layers(output));
    tf_format_add_storable(&fragment, output->format);
    tf_text_add(&fragment, embedded_stand_in_frag);
    const tf_sources sources = {.vertex = embedded_cover_vert, .fragment = fragment.data};
    texfft_status status;
    if (fragment.failed)
        status = TF_OUT_OF_MEMORY();
    else
        status = tf_program_acquire(device, sources, program);
    tf_text_free(&fragment);
    return status;
}

texfft_status tf_stand_in_create(tf_device *device, const tf_array *output, bool in_position,
                                 tf_stand_in *stand_in)
{
    tf_array *array = &stand_in->array;
    *array = *output;
    array->stand_in = true;
    array->format = TEXFFT_RGBA32F;
    array->level = 0;
    if (!in_position) {
        array->origin[0] = array->origin[1] = 0;
        array->layer = 0;
    }
    TF_TRY(tf_texture_create_for(device, array, &stand_in->texture));
    TF_TRY(acquire_program(device, output, &stand_in->program));
    stand_in->offset_location = device->gl.GetUniformLocation(stand_in->program, "offset");
    device->gl.GenFramebuffers(1, &stand_in->framebuffer);
    return TEXFFT_OK;
}

void tf_stand_in_destroy(tf_device *device, tf_stand_in *stand_in)
{
    if (!stand_in->texture)
        return;
    device->gl.DeleteTextures(1, &stand_in->texture);
    device->gl.DeleteFramebuffers(1, &stand_in->framebuffer);
    tf_program_release(device, stand_in->program);
    *stand_in = (tf_stand_in){0};
}

size_t tf_stand_in_bytes(const tf_stand_in *stand_in)
{
    const tf_array *array = &stand_in->array;
    return tf_array_right(array) * tf_array_bottom(array) * tf_array_back(array) * 4 *
           sizeof(float);
}

typedef struct copy {
    const tf_gl *gl;
    const tf_stand_in *stand_in;
    const tf_array *output;
} copy;

static void draw(const void *user, int slice)
{
    const copy *job = user;
    const tf_array *source = &job->stand_in->array;
    const GLint offset[] = {(GLint)source->origin[0] - (GLint)job->output->origin[0],
                            (GLint)source->origin[1] - (GLint)job->output->origin[1],
                            source->layer + slice};
    job->gl->Uniform3iv(job->stand_in->offset_location, 1, offset);
    job->gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

void tf_stand_in_copy(const tf_device *device, const tf_stand_in *stand_in, const tf_array *output,
                      GLuint texture)
{
    const tf_gl *gl = &device->gl;
    gl->UseProgram(stand_in->program);
    gl->BindVertexArray(device->empty_vertex_array);
    tf_texture_bind(device, 0, &stand_in->array, stand_in->texture);
    tf_texture_draw(device, output, texture, stand_in->framebuffer, draw,
                    &(copy){gl, stand_in, output});
}
