/* The page's picture: taking it in, drawing it, and giving its result back. */
#include "page.h"

#include "state/readout.h"
#include "state/sample.h"

#include <stdlib.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

web_page page;

static const imaging_view spectrum_view = {.window = IMAGING_WINDOW_PERIODIC};
static int png_bytes;

const char *page_answer(void)
{
    if (!page.answer.failed)
        return page.answer.data;
    (void)TF_OUT_OF_MEMORY();
    return NULL;
}

static texfft_status show(const imaging_picture *picture, const imaging_recipe *recipe)
{
    if (!page.context)
        return TF_FAIL(TEXFFT_ERROR_CONTEXT_LOST, "the browser has taken the GPU away");
    return pipeline_start(&page.pipeline, page.context, &(imaging_desc){0}, picture, NULL, recipe,
                          &spectrum_view);
}

void page_stop(void)
{
    pipeline_stop(&page.pipeline);
    painter_destroy(&page.painter);
    texfft_context_destroy(page.context);
    page.context = NULL;
}

texfft_status page_start(void)
{
    const texfft_context_desc desc = {.flags = TEXFFT_CONTEXT_NO_STATE_RESTORE};
    TF_TRY(texfft_context_create(&page.context, &desc));
    painter_create(&page.painter, page.context);
    return page.picture.data ? show(&page.picture, &page.editor.history.recipe)
                             : editor_reset(&page.editor, &(imaging_recipe){0}, 1);
}

/* A browser decodes everything to RGBA. This drops the channels that say nothing. */
static imaging_picture narrow(uint8_t *pixels, size_t width, size_t height)
{
    const uint8_t *end = pixels + 4 * width * height;
    bool colour = false, alpha = false;
    for (const uint8_t *pixel = pixels; pixel < end; pixel += 4) {
        colour |= pixel[0] != pixel[1] || pixel[0] != pixel[2];
        alpha |= pixel[3] != UINT8_MAX;
    }
    const size_t colours = colour ? 3 : 1;
    uint8_t *to = pixels;
    for (const uint8_t *pixel = pixels; pixel < end; pixel += 4) {
        for (size_t i = 0; i < colours; i++)
            *to++ = pixel[i];
        if (alpha)
            *to++ = pixel[3];
    }
    return (imaging_picture){.width = width,
                             .height = height,
                             .channels = colours + alpha,
                             .alpha = alpha,
                             .data = pixels};
}

texfft_status page_open(uint8_t *pixels, size_t width, size_t height, bool is_sample)
{
    const imaging_picture picture = narrow(pixels, width, height);
    if (is_sample)
        sample_add_interference(&picture);
    const texfft_status status = show(&picture, &(imaging_recipe){0});
    free(status == TEXFFT_OK ? page.picture.data : pixels);
    TF_TRY(status);
    page.picture = picture;
    editor_suit(&page.editor, width < height ? width : height);
    TF_TRY(page_clear());
    TF_TRY(page_commit());
    return page_mark_saved();
}

texfft_status page_paint(view_pane pane, int width, int height, double x, double y, double across,
                         double down, paint_comparison comparison, double split)
{
    view_pipeline *pipeline = &page.pipeline;
    TF_TRY(pipeline_update(pipeline, &page.editor.history.recipe, &spectrum_view));
    paint_request request = {.kind = PAINT_SPECTRUM,
                             .first = pipeline->spectrum,
                             .second = pipeline->gain,
                             .value = {0.7F}};
    if (pane == PANE_RESULT)
        request = (paint_request){
            .kind = PAINT_PICTURE,
            .first = pipeline->picture,
            .second = pipeline->result,
            .mode = (GLint)comparison,
            .channels = {imaging_colours(&page.picture) > 1,
                         page.picture.alpha ? (GLint)page.picture.channels - 1 : -1},
            .value = {0, 0, (GLfloat)split, 2},
            .levels = {PAINT_AS_IT_IS, PAINT_AS_IT_IS}};
    request.revision = pipeline->revision;
    paint_place(&request, (view_rect){0, 0, width, height}, (view_rect){x, y, across, down});
    bool changed;
    TF_TRY(painter_paint(&page.painter, pane, &request, &changed));
    painter_present(&page.painter, pane);
    return TEXFFT_OK;
}

const char *page_readout(double fx, double fy)
{
    view_readout readout = {0};
    readout_add_bin(&readout, imaging_session_probe(page.pipeline.session, (imaging_point){fx, fy}),
                    spectrum_view.show);
    tf_text_free(&page.answer);
    for (int i = 0; i < readout.count; i++)
        tf_text_printf(&page.answer, "%s%s %s", i ? "  ·  " : "", readout.field[i].name,
                       readout.field[i].value);
    return page_answer();
}

/* By the call that `texfft filter` makes. */
static texfft_status filter(const imaging_picture *result)
{
    imaging *gpu;
    TF_TRY(imaging_create(&gpu, page.context, NULL));
    const texfft_status status =
        imaging_filter(gpu, &page.picture, &page.editor.history.recipe, NULL, result);
    imaging_destroy(gpu);
    return status;
}

/* A canvas could encode it, but would premultiply its colours and turn grey into RGBA. */
uint8_t *page_png(void)
{
    imaging_picture result = page.picture;
    result.data = malloc(result.width * result.height * result.channels);
    const texfft_status status = result.data ? filter(&result) : TF_OUT_OF_MEMORY();
    uint8_t *png = status == TEXFFT_OK
                       ? stbi_write_png_to_mem(result.data, 0, (int)result.width,
                                               (int)result.height, (int)result.channels, &png_bytes)
                       : NULL;
    if (status == TEXFFT_OK && !png)
        (void)TF_OUT_OF_MEMORY();
    free(result.data);
    return png;
}

int page_png_bytes(void)
{
    return png_bytes;
}
