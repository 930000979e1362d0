/* An ocean from its wave spectrum, in three cascades: tiles of different sizes, each with its own
 * band of wavelengths, whose sum has both swell and ripples and does not visibly repeat. Each frame
 * a shader moves every wave on, and one call sums the waves of all the cascades.
 *
 *     ocean [SCREENSHOT.png]
 */
#include "host.h"
#include "ocean.frag.h"
#include "ocean.vert.h"
#include "ocean_waves.frag.h"

#include <stdlib.h>

/* Each cascade has two layers: its shape, and then its slopes. */
enum { SIDE = 256, CASCADES = 3, LAYERS = 2 * CASCADES, WIDTH = 800, HEIGHT = 450, GRID = 200 };
static const float metres[CASCADES] = {250, 41, 7.3F};

int main(int count, char **arguments)
{
    host_open("texfft: ocean", WIDTH, HEIGHT, count > 1 ? arguments[1] : NULL);
    const GLuint cascades = host_array_texture(GL_RGBA32F, SIDE, SIDE, LAYERS);
    const GLuint waves = host_program(NULL, embedded_ocean_waves_frag);
    glUniform1i(glGetUniformLocation(waves, "side"), SIDE);
    glUniform1fv(glGetUniformLocation(waves, "metres"), CASCADES, metres);
    const GLuint surface = host_program(embedded_ocean_vert, embedded_ocean_frag);
    glUniform1i(glGetUniformLocation(surface, "grid"), GRID);
    glUniform1fv(glGetUniformLocation(surface, "metres"), CASCADES, metres);

    /* An RGBA texel holds two complex arrays, and the batch goes on through the layers. The
     * spectra have their zero frequency in the middle. The surface is the plain sum of its waves.
     */
    const texfft_plan_desc desc = {
        .kind = TEXFFT_INVERSE,
        .norm = TEXFFT_NORM_NONE,
        .flags = TEXFFT_PLAN_IN_PLACE,
        .rank = 2,
        .size = {SIDE, SIDE},
        .batch = (size_t)2 * LAYERS,
        .input = {.storage = TEXFFT_TEXTURE_ARRAY, .format = TEXFFT_RGBA32F, .centred = true},
        .output = {.storage = TEXFFT_TEXTURE_ARRAY, .format = TEXFFT_RGBA32F},
    };
    texfft_context *context;
    texfft_plan *plan;
    host_check(texfft_context_create(&context, NULL));
    host_check(texfft_plan_create(context, &plan, &desc));

    float seconds = 0;
    do {
        glUseProgram(waves);
        glUniform1f(glGetUniformLocation(waves, "seconds"), seconds);
        host_fill_layers(waves, cascades, SIDE, SIDE, LAYERS);
        host_check(texfft_execute(plan, texfft_texture(cascades), texfft_texture(cascades)));
        glGenerateMipmap(GL_TEXTURE_2D_ARRAY);

        seconds = host_begin_frame();
        glClearColor(0.72F, 0.80F, 0.88F, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glUseProgram(surface);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (GRID + 1), GRID);
    } while (host_end_frame());

    texfft_context_destroy(context);
    host_close();
    return EXIT_SUCCESS;
}
