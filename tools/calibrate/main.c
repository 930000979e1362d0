/* texfft-calibrate: fits a GPU's properties to two thirds of its samples, and judges them on the
 * rest. */
#include "calibrate/options.h"
#include "calibrate/sample.h"
#include "common/arguments/program.h"
#include "common/gpu.h"
#include "common/print.h"
#include "compute/choose.h"

#include <stdlib.h>

static void print_properties(tf_gpu *before, tf_gpu *after)
{
    printf("\n%-18s %12s %12s\n", "property", "in use", "measured");
    for (const calibrate_property *p = calibrate_properties; p->name; p++)
        printf("%-18s %12.4g %12.4g\n", p->name, *calibrate_value(before, p),
               *calibrate_value(after, p));
}

static texfft_status calibrate(tf_device *device, const calibrate_options *options,
                               calibrate_sample *samples)
{
    if (!samples)
        return TF_OUT_OF_MEMORY();
    TF_TRY(tf_check_compute(device));
    if (device->info.software)
        return TF_UNSUPPORTED("%s is a software renderer, whose plans do not use these properties",
                              device->info.renderer);
    tf_target target = tf_device_target(device);
    tf_gpu before = target.gpu;
    const bool counts_known = calibrate_ask_driver(device, &target.gpu);
    const size_t problems = (size_t)options->problems.number;
    size_t count = 0, fitted = 0;
    for (size_t i = 0; i < problems; i++) {
        fitted = i <= problems * 2 / 3 ? count : fitted;
        TF_TRY(calibrate_sample_problem(device, &target, (uint64_t)options->seed.number * 10007 + i,
                                        options->max_values.number, samples, &count));
    }
    if (fitted == 0 || fitted == count)
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY,
                       "too few problems fit the device; lower --max-values");

    tf_gpu after = calibrate_fit(target.gpu, (calibrate_samples){samples, fitted}, counts_known);
    const calibrate_samples unseen = {samples + fitted, count - fitted};
    const calibrate_score old = calibrate_judge(&before, unseen),
                          fresh = calibrate_judge(&after, unseen);
    common_print_line(stdout, "%s: fitted to %zu kernels, and judged on %zu of other sizes",
                      device->info.renderer, fitted, unseen.count);
    print_properties(&before, &after);
    printf("\n%-18s %12.3f %12.3f\n%-18s %12.3f %12.3f\n", "typical error", old.error, fresh.error,
           "first over best", old.regret, fresh.regret);
    const bool better = fresh.loss < old.loss && fresh.regret <= old.regret;
    if (options->save.given && better)
        tf_store_gpu(device, &after);
    if (options->save.given)
        puts(better ? "Saved for plans that use the disk cache."
                    : "Not saved: they plan no better.");
    return TEXFFT_OK;
}

int main(int argc, char **argv)
{
    calibrate_options options = {0};
    int exit_status = EXIT_SUCCESS;
    if (!args_read_program(&calibrate_syntax, argc, argv, &options, NULL, &exit_status))
        return exit_status;
    common_gpu gpu = {0};
    calibrate_sample *samples =
        calloc((size_t)options.problems.number * CALIBRATE_MOST_SAMPLES, sizeof *samples);
    const texfft_context_desc desc = {.flags = TEXFFT_CONTEXT_CACHE,
                                      .device = (int)options.device.number};
    texfft_status status = common_gpu_open(&gpu, &desc);
    if (status == TEXFFT_OK)
        status = calibrate(tf_context_device(gpu.context), &options, samples);
    if (status != TEXFFT_OK)
        common_print_line(stderr, "texfft-calibrate: %s", texfft_last_error());
    common_gpu_close(&gpu);
    free(samples);
    return status == TEXFFT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
