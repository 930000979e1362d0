/* The event loop. Laying the interface out is cheap, so that happens for every event. The GPU works
 * only once the queue is empty, and a frame is drawn only if it differs from the one shown. */
#include "loop.h"

#include "base/system.h"
#include "ui/screen.h"

#include <GL/glew.h>

#include <stdlib.h>
#include <string.h>

static const double tooltip_delay = 0.5, timer_poll = 0.02; /* Seconds. */

typedef struct view_loop {
    view_app *app;
    view_window *window;
    double last_frame, last_event;
    uint32_t shown; /* The fingerprint of what the window shows. */
    unsigned long frames;
} view_loop;

static void lay_out(view_loop *loop)
{
    const double now = tf_seconds();
    screen_frame(loop->app, now - loop->last_frame, now - loop->last_event >= tooltip_delay);
    loop->last_frame = now;
    input_rest(&loop->app->input);
}

/* Dear ImGui takes a few frames to size a new box or to move the focus. */
static void come_to_rest(view_loop *loop, int least_frames)
{
    enum { MOST_FRAMES = 8 };
    for (int i = 1; i <= MOST_FRAMES; i++) {
        const uint32_t before = loop->app->outcome.fingerprint;
        lay_out(loop);
        if (i >= least_frames && loop->app->outcome.fingerprint == before)
            break;
    }
}

static void follow_window(view_loop *loop)
{
    view_app *app = loop->app;
    app->size = loop->window->size;
    if (app->scale != loop->window->scale) {
        app->scale = loop->window->scale;
        ui_set_scale(app->scale);
    }
}

/* It stops at a job, which the events after it must find done. */
static void take_events(view_loop *loop)
{
    view_app *app = loop->app;
    view_window *window = loop->window;
    while (app->job == JOB_NONE && input_next(&window->queue, &app->input)) {
        const bool moving = app->input.event.kind == INPUT_MOVE;
        loop->last_event = tf_seconds();
        lay_out(loop);
        if (!moving)
            come_to_rest(loop, 3);
    }
    if (app->job != JOB_NONE)
        return;
    if (window->dropped) {
        app_open(app, window->dropped);
        free(window->dropped);
        window->dropped = NULL;
    } else if (window_take_close(window)) {
        app_leave_by(app, JOB_QUIT);
    }
}

/* Returns whether any pane's texture changed. */
static bool prepare_frame(view_loop *loop)
{
    lay_out(loop);
    app_update(loop->app);
    content_read(loop->app);
    come_to_rest(loop, 2);
    return content_paint(loop->app);
}

static void draw(void)
{
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ui_draw();
}

static void log_frame(const view_loop *loop)
{
    const view_app *app = loop->app;
    const view_rect *at = app->panes.content;
    app_log(app,
            "frame %lu: window %.0fx%.0f, picture %.1fx%.1f%+.1f%+.1f, "
            "spectrum %.1fx%.1f%+.1f%+.1f, result %.1fx%.1f%+.1f%+.1f",
            loop->frames, app->size.x, app->size.y, at[0].width, at[0].height, at[0].x, at[0].y,
            at[1].width, at[1].height, at[1].x, at[1].y, at[2].width, at[2].height, at[2].x,
            at[2].y);
    const view_readout *readout = &app->panes.readout;
    for (int i = 0; i < readout->count; i++)
        app_log(app, "  %s: %s", readout->field[i].name, readout->field[i].value);
}

static void present(view_loop *loop)
{
    view_app *app = loop->app;
    const bool painted = prepare_frame(loop);
    window_set_cursor(loop->window, app->outcome.cursor);
    window_set_title(loop->window, document_name(&app->document),
                     history_is_unsaved(&app->editor.history));
    if (!painted && !loop->window->damaged && app->outcome.fingerprint == loop->shown)
        return;
    draw();
    window_swap(loop->window);
    loop->shown = app->outcome.fingerprint;
    loop->frames++;
    log_frame(loop);
}

static double patience(const view_loop *loop)
{
    const view_app *app = loop->app;
    if (loop->window->queue.count > 0 || loop->window->dropped || app->job != JOB_NONE)
        return 0;
    if (app->pipeline.timing)
        return timer_poll;
    if (app->outcome.tooltip_due)
        return loop->last_event + tooltip_delay - tf_seconds();
    return INFINITY;
}

void loop_run(view_app *app, view_window *window)
{
    view_loop loop = {app, window, .last_frame = tf_seconds()};
    window_show(window);
    follow_window(&loop);
    present(&loop);
    while (app->job != JOB_QUIT) {
        const double seconds = patience(&loop);
        if (isinf(seconds))
            app_log(app, "idle after frame %lu", loop.frames);
        window_wait(seconds);
        follow_window(&loop);
        take_events(&loop);
        if (job_name(app->job))
            present(&loop);
        job_run(app);
        if (app->job == JOB_NONE)
            present(&loop);
    }
}

/* A window's own pixels are undefined while it is hidden, so this draws off screen. */
static texfft_status capture(view_app *app, io_picture *picture)
{
    const GLsizei width = (GLsizei)picture->width, height = (GLsizei)picture->height;
    GLuint framebuffer, storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
    draw();
    for (GLsizei y = 0; y < height; y++) /* OpenGL's rows run upwards. */
        glReadPixels(0, height - 1 - y, width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     (unsigned char *)picture->data + 3 * picture->width * (size_t)y);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &storage);
    return tf_device_check(tf_context_device(app->context), "drawing the window");
}

texfft_status loop_screenshot(view_app *app, view_window *window, const char *path)
{
    view_loop loop = {app, window, .last_frame = tf_seconds()};
    follow_window(&loop);
    do {
        job_run(app);
        app_settle(app);
    } while (app->job != JOB_NONE);
    app_update(app);
    glFinish(); /* So that the frame has the GPU's times. */
    prepare_frame(&loop);
    if (app->failed)
        return TF_FAIL(TEXFFT_ERROR_INVALID, "%s was not written", path);
    log_frame(&loop);

    io_picture picture;
    TF_TRY(io_picture_create(&picture, &(io_picture){.width = (size_t)app->size.x,
                                                     .height = (size_t)app->size.y,
                                                     .channels = 3,
                                                     .pages = 1,
                                                     .colour = IO_RGB}));
    texfft_status status = capture(app, &picture);
    if (status == TEXFFT_OK)
        status = io_picture_write(&picture, path, NULL);
    io_picture_free(&picture);
    return status;
}
