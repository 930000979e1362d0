/* texfft-view: edit a picture's spectrum, and see the result live. */
#include "assets.h"
#include "common/gpu.h"
#include "common/print.h"
#include "io/output.h"
#include "loop.h"

static texfft_status run(view_app *app, view_window *window, texfft_context **context,
                         const view_options *options)
{
    const char *screenshot = options->screenshot.given ? options->screenshot.text : NULL;
    if (screenshot)
        TF_TRY(io_check_writable(screenshot));
    if (screenshot && !options->overwrite.given && io_file_is_original(screenshot))
        return TF_FAIL(TEXFFT_ERROR_INVALID,
                       "%s exists and was not written by texfft; give --overwrite to replace it",
                       screenshot);
    TF_TRY(app_configure(app, options));
    TF_TRY(window_open(window, options));
    TF_TRY(texfft_context_create(context, &(texfft_context_desc){.flags = TEXFFT_CONTEXT_CACHE}));

    const texfft_device_info *device = texfft_context_device(*context);
    app_log(app, "%s, OpenGL %s", device->renderer, device->version);
    if (!options->shared.quiet.given)
        common_note_software(stderr, "texfft-view", *context);
    TF_TRY(ui_create(asset_regular_font, asset_strong_font));
    TF_TRY(app_start(app, *context, screenshot != NULL));
    if (screenshot)
        return loop_screenshot(app, window, screenshot);
    loop_run(app, window);
    return TEXFFT_OK;
}

int main(int argc, char **argv)
{
    /* They hold the undo history and the input queue, which are too large for a stack. */
    static view_options options;
    static view_window window;
    static view_app app;

    int exit_status;
    if (!options_read(&options, argc, argv, &exit_status))
        return exit_status;
    io_clean_up_on_signals();

    texfft_context *context = NULL;
    const texfft_status status = run(&app, &window, &context, &options);
    if (status != TEXFFT_OK)
        common_print_line(stderr, "texfft-view: %s", texfft_last_error());
    app_destroy(&app);
    ui_destroy();
    texfft_context_destroy(context);
    window_close(&window);
    return status == TEXFFT_OK ? 0 : 1;
}
