/* Whole command lines: what they mean, and the sentence that refuses a wrong one. */
#include "command.h"
#include "math/integer.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

typedef struct parsed {
    char text[300], *words[32];
    cli_call call;
    args_result result;
} parsed;

static args_outcome parse(parsed *p, const char *line, size_t length)
{
    snprintf(p->text, sizeof p->text, "%.*s", (int)length, line);
    size_t count = 0;
    for (char *word = strtok(p->text, " "); word; word = strtok(NULL, " "))
        p->words[count++] = word;
    return cli_parse(count, p->words, &p->call, &p->result);
}

static const cli_call *accept_line(parsed *p, const char *line)
{
    if (parse(p, line, strlen(line)) != ARGS_RUN)
        fail_msg("'%s' is refused: %s", line, p->result.error);
    return &p->call;
}

static void operands_get_their_roles(void **state)
{
    (void)state;
    parsed p;
    const cli_call *call = accept_line(&p, "convolve a.png --edge=zero k.npy -- -b.png");
    assert_int_equal(call->input_count, 1);
    assert_string_equal(call->inputs[0], "a.png");
    assert_string_equal(call->companion, "k.npy");
    assert_string_equal(call->output, "-b.png");
    assert_int_equal(call->options.shared.edge.choice, IMAGING_EDGE_ZERO);

    call = accept_line(&p, "convolve a.png b.png k.npy --out-dir out");
    assert_int_equal(call->input_count, 2);
    assert_string_equal(call->companion, "k.npy");
    assert_null(call->output);

    call = accept_line(&p, "register a.png b.png -o c.png");
    assert_string_equal(call->companion, "a.png");
    assert_string_equal(call->inputs[0], "b.png");
    assert_string_equal(call->output, "c.png");
}

static void filter_flags_make_a_recipe(void **state)
{
    (void)state;
    parsed p;
    const cli_call *call = accept_line(&p, "filter a.png b.png --lowpass 8px --shape ideal --notch "
                                           "-0.25,-4px,0.5 --notch 0,0.5,64px --stripes vertical");
    imaging_recipe recipe;
    assert_int_equal(args_make_recipe(&call->options.shared, &recipe), TEXFFT_OK);
    assert_int_equal(recipe.pass_count, 1);
    assert_true(recipe.passes[0].cutoff == 0.125 && recipe.passes[0].shape == IMAGING_IDEAL);
    assert_int_equal(recipe.notch_count, 2);
    assert_true(recipe.notches[0].fx == -0.25 && recipe.notches[0].fy == -0.25);
    assert_true(recipe.notches[1].radius == 1.0 / 64);
    assert_true(recipe.destripe[IMAGING_VERTICAL]);
    assert_false(recipe.destripe[IMAGING_HORIZONTAL]);
    imaging_recipe_free(&recipe);
}

static void every_example_is_a_valid_call(void **state)
{
    (void)state;
    for (const cli_command *const *command = cli_commands; *command; command++) {
        for (const char *line = (*command)->syntax.examples; *line; line += *line == '\n') {
            const size_t length = strcspn(line, "\n"), lead = strlen("texfft ");
            parsed p;
            assert_int_equal(parse(&p, line + lead, length - lead), ARGS_RUN);
            assert_ptr_equal(p.call.command, *command);
            line += length;
        }
    }
}

static void wrong_calls_name_their_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"descren a.png b.png", "did you mean descreen?"},
        {"--verbose info", "command comes before"},
        {"help specturm", "did you mean spectrum?"},
        {"info now", "only flags"},
        {"fft a.png", "was given 1 name"},
        {"fft a.png b.png c.npy", "--out-dir"},
        {"fft a.png b.png", "texfft spectrum"},
        {"fft a.png b.npy --lowpass 0.1", "no flag '--lowpass'"},
        {"fft a.png b.npy --axis 0", "did you mean --axes?"},
        {"fft a.png b.npy --axes 0,", "whole numbers"},
        {"fft a.png b.npy --axes 1,1", "twice"},
        {"fft a.png b.npy --norm orhto", "did you mean ortho?"},
        {"fft a.png b.npy --real=yes", "takes no value"},
        {"fft a.png b.npy --switch-stage 1,1 --engine compute", "fragment engine"},
        {"fft a.png b.npy --precision double --engine fragment", "compute engine"},
        {"fft a.png b.npy -v -q", "not both"},
        {"ifft a.npy b.npy --width 5", "--real"},
        {"filter a.png b.png", "--lowpass"},
        {"filter a.png b.png --lowpass", "needs a value"},
        {"filter a.png b.png --lowpass 12", "12px"},
        {"filter a.png b.png --lowpass 0", "above 0"},
        {"filter a.png b.png --lowpass nan", "'nan'"},
        {"filter a.png b.png --lowpass 0.1 --lowpass 0.2", "twice"},
        {"filter a.png b.png --notch 0.1,0.1", "FX,FY,RADIUS"},
        {"filter a.png b.png --notch 0.6,0,0.1", "-0.5 to 0.5"},
        {"filter a.png b.png --lowpass 0.1 --format tif", "--out-dir"},
        {"filter a.png --out-dir d --lowpass 0.1 --format ../x.png", "extension"},
        {"filter a.png --out-dir d --lowpass 0.1 --format doc", "doc"},
        {"filter a.png b.jpg --lowpass 0.1 --depth 16", "16"},
        {"filter a.png out/ --lowpass 0.1", "--out-dir out/"},
        {"convolve k.png --out-dir d", "KERNEL"},
        {"deconvolve a.png p.png b.png", "--lucy"},
        {"deconvolve a.png p.png b.png --lucy 2.5", "whole number"},
        {"deconvolve a.png p.png b.png --lucy 3 --wiener 1", "not both"},
        {"descreen a.png b.png --out-dir d --save-recipe r.json", "one input"},
        {"register a.png b.png --output c.png --out-dir d", "not both"},
        {"peak a.npy", "--dt"},
        {"peak a.npy --dt 0", "above 0"},
        {"tune 64x0", "WxH"},
    };
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        parsed p;
        if (parse(&p, cases[i][0], strlen(cases[i][0])) != ARGS_WRONG ||
            !strstr(p.result.error, cases[i][1]))
            fail_msg("'%s' gives \"%s\"", cases[i][0], p.result.error);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_get_their_roles),
        cmocka_unit_test(filter_flags_make_a_recipe),
        cmocka_unit_test(every_example_is_a_valid_call),
        cmocka_unit_test(wrong_calls_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
