/* Opens the window, and turns GLFW's callbacks into input events. */
#include "window.h"

#include "gl/headless.h"
#include "math/integer.h"

#define GLFW_INCLUDE_NONE
#include <GL/glew.h>
#include <GLFW/glfw3.h>

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if VIEW_LEAK_CHECK
#include <sanitizer/lsan_interface.h>
#endif

enum { USUAL_WIDTH = 1400, USUAL_HEIGHT = 860 };

static void push(GLFWwindow *handle, input_event event)
{
    view_window *window = glfwGetWindowUserPointer(handle);
    input_push(&window->queue, event);
}

static unsigned modifiers_of(int mods)
{
    return (mods & GLFW_MOD_SHIFT ? INPUT_SHIFT : 0U) |
           (mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER) ? INPUT_CONTROL : 0U);
}

/* Where the system scales windows itself, its coordinates are coarser than the pixels. */
static double pixels_per_unit(GLFWwindow *handle)
{
    int units, pixels;
    glfwGetWindowSize(handle, &units, NULL);
    glfwGetFramebufferSize(handle, &pixels, NULL);
    return units > 0 && pixels > 0 ? (double)pixels / units : 1;
}

static void on_move(GLFWwindow *handle, double x, double y)
{
    const view_window *window = glfwGetWindowUserPointer(handle);
    const view_point at = {x * window->pixels_per_unit, y * window->pixels_per_unit};
    push(handle, (input_event){INPUT_MOVE, .at = at});
}

static void on_enter(GLFWwindow *handle, int entered)
{
    const view_window *window = glfwGetWindowUserPointer(handle);
    if (!entered && !window->queue.held)
        push(handle, (input_event){INPUT_MOVE, .at = INPUT_NOWHERE});
}

static void on_button(GLFWwindow *handle, int button, int action, int mods)
{
    if (button < INPUT_BUTTONS)
        push(handle, (input_event){action == GLFW_PRESS ? INPUT_PRESS : INPUT_RELEASE, button,
                                   .modifiers = modifiers_of(mods)});
}

static void on_wheel(GLFWwindow *handle, double x, double y)
{
    push(handle, (input_event){INPUT_WHEEL, .at = {x, y}});
}

/* GLFW numbers keys by their place on a US keyboard, but Ctrl+Z belongs on the key marked Z. */
static void on_key(GLFWwindow *handle, int key, int scancode, int action, int mods)
{
    if (action == GLFW_RELEASE || key == GLFW_KEY_UNKNOWN)
        return;
    const char *name = glfwGetKeyName(key, scancode);
    if (name && name[0] >= 'a' && name[0] <= 'z')
        key = toupper(name[0]);
    push(handle, (input_event){INPUT_KEY, key == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : key,
                               .modifiers = modifiers_of(mods)});
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    push(handle, (input_event){INPUT_CHARACTER, .code = (int)character});
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    view_window *window = glfwGetWindowUserPointer(handle);
    free(window->dropped);
    window->dropped = count > 0 ? strdup(paths[0]) : NULL;
}

static void on_damage(GLFWwindow *handle)
{
    view_window *window = glfwGetWindowUserPointer(handle);
    window->damaged = true;
}

/* Asking the display for these takes a round trip, so they are kept. */
static void on_resize(GLFWwindow *handle, int width, int height)
{
    view_window *window = glfwGetWindowUserPointer(handle);
    window->size = (view_point){fmax(width, 1), fmax(height, 1)};
    window->pixels_per_unit = pixels_per_unit(handle);
    window->damaged = true;
}

static void on_rescale(GLFWwindow *handle, float across, float down)
{
    view_window *window = glfwGetWindowUserPointer(handle);
    const double own = fmin(fmax(fmaxf(across, down), 0.5), 4);
    window->scale = window->fixed_scale > 0 ? window->fixed_scale : own;
    const double units = window->scale / pixels_per_unit(handle);
    if (!window->fixed_size)
        glfwSetWindowSizeLimits(handle, (int)(VIEW_LEAST_WIDTH * units),
                                (int)(VIEW_LEAST_HEIGHT * units), GLFW_DONT_CARE, GLFW_DONT_CARE);
}

static void listen(view_window *window)
{
    static const int shapes[UI_CURSORS] = {GLFW_ARROW_CURSOR, GLFW_IBEAM_CURSOR, GLFW_HAND_CURSOR,
                                           GLFW_CROSSHAIR_CURSOR, GLFW_HRESIZE_CURSOR};
    GLFWwindow *handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwSetCursorPosCallback(handle, on_move);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_wheel);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowContentScaleCallback(handle, on_rescale);
    for (int i = 0; i < UI_CURSORS; i++)
        window->cursors[i] = glfwCreateStandardCursor(shapes[i]);
}

static void choose_size(view_window *window, const view_options *options)
{
    float across, down;
    glfwGetWindowContentScale(window->handle, &across, &down);
    on_rescale(window->handle, across, down);
    const double ratio = pixels_per_unit(window->handle);
    view_point size = {USUAL_WIDTH * window->scale, USUAL_HEIGHT * window->scale};
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    if (options->size.given) {
        size = (view_point){(double)options->width, (double)options->height};
    } else if (monitor && !options->screenshot.given) {
        int width, height;
        glfwGetMonitorWorkarea(monitor, NULL, NULL, &width, &height);
        size =
            (view_point){fmin(size.x, 0.94 * width * ratio), fmin(size.y, 0.92 * height * ratio)};
    }
    if (!options->screenshot.given)
        glfwSetWindowSize(window->handle, (int)fmax(size.x / ratio, 1),
                          (int)fmax(size.y / ratio, 1));
    on_resize(window->handle, (int)size.x, (int)size.y);
}

texfft_status window_open(view_window *window, const view_options *options)
{
    if (!glfwInit())
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "there is no display to open a window on; 'texfft "
                                           "filter' and 'texfft descreen' do the same without one");
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "texfft-view");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "texfft-view");
    for (size_t i = 0; i < TF_COUNT(tf_gl_versions) && !window->handle; i++) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, tf_gl_versions[i] / 10);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, tf_gl_versions[i] % 10);
        window->handle =
            glfwCreateWindow(VIEW_LEAST_WIDTH, VIEW_LEAST_HEIGHT, "texfft-view", NULL, NULL);
    }
    if (!window->handle)
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "the display offers no OpenGL 3.3 context; 'texfft "
                                           "filter' and 'texfft descreen' need no display");
    glfwMakeContextCurrent(window->handle);
    /* On Wayland there is no GLX display, but every OpenGL function has been loaded by then. */
    glewExperimental = GL_TRUE;
    const GLenum loaded = glewInit();
    if (loaded != GLEW_OK && loaded != GLEW_ERROR_NO_GLX_DISPLAY)
        return TF_FAIL(TEXFFT_ERROR_NO_GL, "GLEW cannot load OpenGL: %s",
                       glewGetErrorString(loaded));
    glfwSwapInterval(1);
    window->fixed_scale = options->scale.given ? options->scale.number : 0;
    window->fixed_size = options->size.given;
    listen(window);
    choose_size(window, options);
    return TEXFFT_OK;
}

void window_close(view_window *window)
{
    free(window->dropped);
#if VIEW_LEAK_CHECK
    /* Terminating unloads the driver, whose leaks could then not be told from ours. */
    __lsan_do_leak_check();
#endif
    glfwTerminate(); /* It destroys the window and the cursors. */
}

void window_show(view_window *window)
{
    int width, height;
    glfwShowWindow(window->handle);
    glfwGetFramebufferSize(window->handle, &width, &height);
    on_resize(window->handle, width, height);
}

void window_wait(double seconds)
{
    if (seconds <= 0)
        glfwPollEvents();
    else if (isinf(seconds))
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(seconds);
}

bool window_take_close(view_window *window)
{
    const bool asked = glfwWindowShouldClose(window->handle);
    glfwSetWindowShouldClose(window->handle, GLFW_FALSE);
    return asked;
}

void window_set_title(view_window *window, const char *name, bool unsaved)
{
    char title[sizeof window->title];
    snprintf(title, sizeof title, "%s%.255s - texfft-view", unsaved ? "*" : "", name);
    if (strcmp(title, window->title) == 0)
        return;
    memcpy(window->title, title, sizeof title);
    glfwSetWindowTitle(window->handle, title);
}

void window_set_cursor(view_window *window, ui_cursor cursor)
{
    if (cursor != window->cursor)
        glfwSetCursor(window->handle, window->cursors[cursor]);
    window->cursor = cursor;
}

void window_swap(view_window *window)
{
    glfwSwapBuffers(window->handle);
    window->damaged = false;
}
