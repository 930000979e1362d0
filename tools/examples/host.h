/* The renderer that the windowed examples play: plain GLFW and OpenGL 3.3, loaded by libepoxy.
 * Each function prints its reason and exits when it fails. */
#pragma once

#include <epoxy/gl.h>
#include <texfft.h>

/* Opens a window and makes its context current. With a `screenshot` path the window stays hidden,
 * and its first frame is written there as a PNG file. */
void host_open(const char *title, int width, int height, const char *screenshot);
void host_close(void);

/* Exits with texfft's own sentence unless the status is TEXFFT_OK. */
void host_check(texfft_status status);

/* Filtered linearly, and repeating. `pixels` are RGBA bytes, or null. */
GLuint host_texture(GLenum format, int width, int height, const void *pixels);

/* Filtered through mipmaps, which the caller generates, and repeating. It stays bound. */
GLuint host_array_texture(GLenum format, int width, int height, int layers);

/* A null `vertex` covers the target with three vertices, and gives `place`, from 0 to 1. */
GLuint host_program(const char *vertex, const char *fragment);

/* Runs such a program for each texel of a texture. */
void host_fill(GLuint program, GLuint texture, int width, int height);

/* The same for an array texture. The program has a uniform `layer`. */
void host_fill_layers(GLuint program, GLuint texture, int width, int height, int layers);

/* Makes the window the target, and returns the time in seconds. */
float host_begin_frame(void);

/* Shows the frame. False once the window is closed or the screenshot is written. */
bool host_end_frame(void);
