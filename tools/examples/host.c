/* A window, programs and a screenshot: nothing here is particular to texfft. */
#include "host.h"

#include "cover.vert.h"

#include <GLFW/glfw3.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

static GLFWwindow *window;
static const char *screenshot_path;
static GLuint framebuffer;

static _Noreturn void fail(const char *what, const char *detail)
{
    fprintf(stderr, "%s%s\n", what, detail ? detail : "");
    exit(EXIT_FAILURE);
}

void host_open(const char *title, int width, int height, const char *screenshot)
{
    screenshot_path = screenshot;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        glfwWindowHint(GLFW_VISIBLE, !screenshot);
        window = glfwCreateWindow(width, height, title, NULL, NULL);
    }
    if (!window) {
        const char *reason;
        glfwGetError(&reason);
        fail("There is no window with OpenGL 3.3: ", reason);
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenFramebuffers(1, &framebuffer);
}

void host_close(void)
{
    glfwTerminate();
}

void host_check(texfft_status status)
{
    if (status != TEXFFT_OK)
        fail("texfft: ", texfft_last_error());
}

GLuint host_texture(GLenum format, int width, int height, const void *pixels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

GLuint host_array_texture(GLenum format, int width, int height, int layers)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)format, width, height, layers, 0, GL_RGBA, GL_FLOAT,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[1024] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        fail("A shader does not compile: ", log);
    glDeleteShader(shader);
}

GLuint host_program(const char *vertex, const char *fragment)
{
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex ? vertex : embedded_cover_vert);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        fail("A program does not link.", NULL);
    glUseProgram(program);
    return program;
}

void host_fill(GLuint program, GLuint texture, int width, int height)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glViewport(0, 0, width, height);
    glUseProgram(program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void host_fill_layers(GLuint program, GLuint texture, int width, int height, int layers)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
    glUseProgram(program);
    for (int layer = 0; layer < layers; layer++) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, layer);
        glUniform1i(glGetUniformLocation(program, "layer"), layer);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

float host_begin_frame(void)
{
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, width, height);
    return screenshot_path ? 0 : (float)glfwGetTime();
}

bool host_end_frame(void)
{
    if (!screenshot_path) {
        glfwSwapBuffers(window);
        glfwPollEvents();
        return !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);
    }
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    void *pixels = calloc((size_t)width * (size_t)height, 3);
    if (!pixels)
        fail("Memory ran out.", NULL);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    stbi_flip_vertically_on_write(true);
    if (!stbi_write_png(screenshot_path, width, height, 3, pixels, 3 * width))
        fail("Cannot write ", screenshot_path);
    free(pixels);
    return false;
}
