/* Grows a list of cases, and deals it into shards. */
#include "verify/suite.h"

#include "base/error.h"
#include "math/integer.h"

#include <stdlib.h>
#include <string.h>

void verify_suite_destroy(verify_suite *suite)
{
    free(suite->entries);
    *suite = (verify_suite){0};
}

static texfft_status append(verify_suite *suite, const char *group, const verify_case *test)
{
    if (suite->group && strcmp(suite->group, group) != 0)
        return TEXFFT_OK;
    if (suite->count == suite->capacity) {
        const size_t capacity = 2 * suite->capacity + 64;
        verify_entry *entries = realloc(suite->entries, tf_multiply(capacity, sizeof *entries));
        if (!entries)
            return TF_OUT_OF_MEMORY();
        suite->entries = entries;
        suite->capacity = capacity;
    }
    suite->entries[suite->count++] = (verify_entry){group, *test};
    return TEXFFT_OK;
}

texfft_status verify_suite_add(verify_suite *suite, const char *group, verify_case test)
{
    const texfft_engine only = test.plan.engine != TEXFFT_ENGINE_AUTO       ? test.plan.engine
                               : test.plan.precision == TEXFFT_DOUBLE       ? TEXFFT_ENGINE_COMPUTE
                               : test.plan.schedule != TEXFFT_SCHEDULE_FAST ? TEXFFT_ENGINE_FRAGMENT
                                                                            : TEXFFT_ENGINE_AUTO;
    for (texfft_engine engine = TEXFFT_ENGINE_FRAGMENT; engine <= TEXFFT_ENGINE_COMPUTE; engine++) {
        test.plan.engine = engine;
        if ((!only || only == engine) && (!suite->engine || suite->engine == engine))
            TF_TRY(append(suite, group, &test));
    }
    return TEXFFT_OK;
}

texfft_status verify_suite_add_random(verify_suite *suite, const verify_deck *deck, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (texfft_engine engine = TEXFFT_ENGINE_FRAGMENT; engine <= TEXFFT_ENGINE_COMPUTE;
             engine++)
            TF_TRY(verify_suite_add(suite, deck->low_limits ? "low-limits" : "random",
                                    verify_draw(deck, i, engine)));
    return TEXFFT_OK;
}

/* Each class of plan is dealt like its own pack of cards. Each round starts one seat further on,
 * or a shard would get only lengths with one remainder, such as none but even ones. */
void verify_suite_shard(verify_suite *suite, size_t part, size_t parts)
{
    size_t dealt[TEXFFT_ENGINE_COMPUTE + 1][VERIFY_KINDS][TEXFFT_DOUBLE + 1] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < suite->count; i++) {
        const texfft_plan_desc *desc = &suite->entries[i].test.plan;
        const size_t card = dealt[desc->engine][desc->kind][desc->precision]++;
        if ((card + card / parts + desc->kind) % parts == part)
            suite->entries[kept++] = suite->entries[i];
    }
    suite->count = kept;
}
