/* Runs the library's plans on strips of a host array. They take lines of any length. */
#include "imaging/tiles/strips.h"

#include "imaging/tiles/tiles.h"
#include "math/integer.h"

/* Longer strips would move no faster. */
enum { MOST_SAMPLES = 1 << 25 };

/* Bluestein's method pads a line to complex values of over twice its length. */
enum { PADDING = 5 };

static size_t even_share(size_t total, size_t most)
{
    return tf_ceil_div(total, tf_ceil_div(total, tf_max(most, 1)));
}

imaging_sheet imaging_sheet_create(imaging *gpu, size_t width, size_t height, bool spectrum)
{
    const size_t samples =
        tf_min(imaging_memory(gpu) / (PADDING * imaging_sample_cost(gpu, 3, 1)), MOST_SAMPLES);
    const size_t parts = spectrum ? 2 : 1, columns = spectrum ? width / 2 + 1 : width;
    imaging_sheet sheet = {.width = width,
                           .height = height,
                           .spectrum = spectrum,
                           .strip_rows = even_share(height, samples / width),
                           .strip_columns = even_share(columns, samples / (parts * height))};
    sheet.stride = parts * tf_round_up(columns, sheet.strip_columns);
    sheet.rows = tf_round_up(height, sheet.strip_rows);
    sheet.values = imaging_allocate(gpu, sheet.rows, sheet.stride * sizeof *sheet.values);
    return sheet;
}

/* Each strip starts `step` floats after the one before. */
static void run_strips(imaging *gpu, const imaging_sheet *sheet, texfft_plan_desc desc, size_t step,
                       size_t end)
{
    desc.rank = 2;
    desc.norm = TEXFFT_NORM_NONE;
    desc.flags = TEXFFT_PLAN_IN_PLACE;
    desc.engine = gpu->desc.engine;
    texfft_plan *plan = NULL;
    if (imaging_ok(gpu))
        imaging_note(gpu, texfft_plan_create(gpu->context, &plan, &desc));
    for (size_t first = 0; first < end && imaging_ok(gpu); first += step) {
        const texfft_data strip = texfft_host(
            sheet->values + first, (sheet->rows * sheet->stride - first) * sizeof(float));
        imaging_note(gpu, texfft_execute(plan, strip, strip));
    }
    texfft_plan_destroy(plan);
}

static void transform_rows(imaging *gpu, const imaging_sheet *sheet, texfft_kind kind)
{
    const size_t stride = sheet->stride;
    run_strips(
        gpu, sheet,
        (texfft_plan_desc){.kind = kind,
                           .size = {sheet->strip_rows, sheet->width},
                           .skip = {true, false},
                           .input.stride = {kind == TEXFFT_COMPLEX_TO_REAL ? stride / 2 : stride},
                           .output.stride = {kind == TEXFFT_REAL_TO_COMPLEX ? stride / 2 : stride}},
        sheet->strip_rows * stride, sheet->rows * stride);
}

static void transform_columns(imaging *gpu, const imaging_sheet *sheet, texfft_kind kind)
{
    const size_t parts = sheet->spectrum ? 2 : 1;
    run_strips(gpu, sheet,
               (texfft_plan_desc){.kind = kind,
                                  .size = {sheet->height, sheet->strip_columns},
                                  .skip = {false, true},
                                  .input.stride = {sheet->stride / parts},
                                  .output.stride = {sheet->stride / parts}},
               parts * sheet->strip_columns, sheet->stride);
}

void imaging_sheet_transform(imaging *gpu, const imaging_sheet *sheet, texfft_kind kind)
{
    if (kind == TEXFFT_COMPLEX_TO_REAL) {
        transform_columns(gpu, sheet, TEXFFT_INVERSE);
        transform_rows(gpu, sheet, kind);
    } else {
        transform_rows(gpu, sheet, kind);
        transform_columns(gpu, sheet, kind == TEXFFT_REAL_TO_COMPLEX ? TEXFFT_FORWARD : kind);
    }
}
