/* FFT bloom: convolves an HDR render target, in place, with the wide glare of a lens.
 *
 *     bloom [SCREENSHOT.png]
 */
#include "bloom_glare.frag.h"
#include "bloom_scene.frag.h"
#include "bloom_show.frag.h"
#include "host.h"

#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360, REACH = 200 };

int main(int count, char **arguments)
{
    /* The glare reaches REACH pixels, and the transform is that much larger than the frame, so
     * light that leaves one edge does not come back at the other. */
    const int width = (int)texfft_next_fast_size(WIDTH + REACH, true);
    const int height = (int)texfft_next_fast_size(HEIGHT + REACH, false);

    host_open("texfft: bloom", WIDTH, HEIGHT, count > 1 ? arguments[1] : NULL);
    const GLuint glare = host_texture(GL_RGBA32F, width, height, NULL);
    /* Three complex arrays, one above the other. */
    const GLuint kernel = host_texture(GL_RG32F, width / 2 + 1, 3 * height, NULL);
    const GLuint frame = host_texture(GL_R11F_G11F_B10F, WIDTH, HEIGHT, NULL);
    texfft_context *context;
    host_check(texfft_context_create(&context, NULL));

    /* Once: the spectrum of the glare, which differs between red, green and blue. It is drawn round
     * the middle of its texture. */
    const GLuint draw_glare = host_program(NULL, embedded_bloom_glare_frag);
    glUniform2f(glGetUniformLocation(draw_glare, "size"), (float)width, (float)height);
    glUniform1f(glGetUniformLocation(draw_glare, "reach"), REACH);
    host_fill(draw_glare, glare, width, height);
    texfft_plan_desc desc = {
        .kind = TEXFFT_REAL_TO_COMPLEX,
        .rank = 2,
        .size = {(size_t)height, (size_t)width},
        .batch = 3,
        .input = {.storage = TEXFFT_TEXTURE, .format = TEXFFT_RGBA32F, .centred = true},
        .output = {.storage = TEXFFT_TEXTURE, .format = TEXFFT_RG32F},
    };
    texfft_plan *plan;
    host_check(texfft_plan_create(context, &plan, &desc));
    host_check(texfft_execute(plan, texfft_texture(glare), texfft_texture(kernel)));
    texfft_plan_destroy(plan);

    /* The extents pad the frame with zeros and crop the result, with no copy of either. */
    desc.kind = TEXFFT_REAL_CONVOLUTION;
    desc.flags = TEXFFT_PLAN_IN_PLACE | TEXFFT_PLAN_KERNEL_PER_BATCH;
    desc.kernel = desc.output;
    desc.input = desc.output = (texfft_layout){
        .storage = TEXFFT_TEXTURE, .format = TEXFFT_R11F_G11F_B10F, .extent = {HEIGHT, WIDTH}};
    host_check(texfft_plan_create(context, &plan, &desc));

    const GLuint draw_scene = host_program(NULL, embedded_bloom_scene_frag);
    const GLuint show = host_program(NULL, embedded_bloom_show_frag);
    float seconds = 0;
    do {
        glUseProgram(draw_scene);
        glUniform1f(glGetUniformLocation(draw_scene, "seconds"), seconds);
        host_fill(draw_scene, frame, WIDTH, HEIGHT);
        host_check(texfft_convolve(plan, texfft_texture(frame), texfft_texture(kernel),
                                   texfft_texture(frame)));
        seconds = host_begin_frame();
        glUseProgram(show);
        glBindTexture(GL_TEXTURE_2D, frame);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    } while (host_end_frame());

    texfft_context_destroy(context);
    host_close();
    return EXIT_SUCCESS;
}
