/* Turns the filter flags into a recipe. */
#include "common/arguments/recipe.h"

/* A bit for each imaging_direction. */
static const args_choice stripes[] = {
    {"horizontal", 1 << IMAGING_HORIZONTAL},
    {"vertical", 1 << IMAGING_VERTICAL},
    {"both", 1 << IMAGING_HORIZONTAL | 1 << IMAGING_VERTICAL},
    {0},
};

const args_flag args_edge_flags[] = {
    {"edge", ARGS_OPTION(edge), ARGS_CHOICE, .words = imaging_edge_names, .preset = "mirror",
     .help = "What lies outside the picture"},
    {0},
};

const args_flag args_filter_flags[] = {
    {"lowpass", ARGS_OPTION(lowpass), ARGS_FREQUENCY, .placeholder = "F",
     .help = "Keep what is slower than F: cycles per pixel, or a period such as 12px"},
    {"highpass", ARGS_OPTION(highpass), ARGS_FREQUENCY, .placeholder = "F",
     .help = "Keep what is faster than F; with --lowpass, a band"},
    {"shape", ARGS_OPTION(shape), ARGS_CHOICE, .words = imaging_shape_names,
     .preset = "butterworth", .help = "The shape of both cutoffs"},
    {"order", ARGS_OPTION(order), ARGS_INTEGER, .placeholder = "N", .least = 1,
     .most = IMAGING_MAX_ORDER, .preset = "2", .help = "How steep a Butterworth cutoff is"},
    {"notch", ARGS_OPTION(notches), ARGS_NOTCH, .placeholder = "FX,FY,RADIUS",
     .help = "Block a soft spot and its mirror image; may be repeated"},
    {"stripes", ARGS_OPTION(stripes), ARGS_CHOICE, .choices = stripes,
     .help = "Remove stripes that run this way in the picture"},
    {"mask", ARGS_OPTION(mask), ARGS_FILE, .placeholder = "FILE",
     .help = "A centred picture of gains, in which white passes"},
    {"recipe", ARGS_OPTION(recipe), ARGS_FILE, .placeholder = "FILE.json",
     .help = "A filter saved by descreen or by texfft-view"},
    {"drop-mean", ARGS_OPTION(drop_mean), ARGS_SWITCH,
     .help = "Remove the mean, which is otherwise kept whatever the gains"},
    {0},
};

bool args_has_filter(const args_options *options)
{
    return options->lowpass.given || options->highpass.given || options->notches.count > 0 ||
           options->stripes.given || options->mask.given || options->recipe.given ||
           options->drop_mean.given;
}

static texfft_status add_pass(const args_options *options, imaging_pass_kind kind,
                              const args_value *cutoff, imaging_recipe *recipe)
{
    const imaging_pass pass = {.kind = kind,
                               .cutoff = cutoff->number,
                               .shape = (imaging_shape)options->shape.choice,
                               .order = (int)options->order.number};
    return cutoff->given ? imaging_recipe_add_pass(recipe, pass) : TEXFFT_OK;
}

static texfft_status add_gains(const args_options *options, imaging_recipe *recipe)
{
    if (options->recipe.given)
        TF_TRY(imaging_recipe_read(recipe, options->recipe.text));
    if (options->edge.given)
        recipe->edge = (imaging_edge)options->edge.choice;
    recipe->drop_mean |= options->drop_mean.given;
    for (int direction = IMAGING_HORIZONTAL; direction <= IMAGING_VERTICAL; direction++)
        if (options->stripes.choice & 1 << direction)
            recipe->destripe[direction] = true;
    TF_TRY(add_pass(options, IMAGING_LOWPASS, &options->lowpass, recipe));
    TF_TRY(add_pass(options, IMAGING_HIGHPASS, &options->highpass, recipe));
    const args_notches *notches = &options->notches;
    for (size_t i = 0; i < notches->count; i++) {
        const imaging_notch notch = {
            .fx = notches->at[i].fx, .fy = notches->at[i].fy, .radius = notches->at[i].radius};
        TF_TRY(imaging_recipe_add_notch(recipe, notch));
    }
    return TEXFFT_OK;
}

texfft_status args_make_recipe(const args_options *options, imaging_recipe *recipe)
{
    *recipe = (imaging_recipe){0};
    const texfft_status status = add_gains(options, recipe);
    if (status != TEXFFT_OK)
        imaging_recipe_free(recipe);
    return status;
}
