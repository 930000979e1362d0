/* Nearest words by edit distance, in which swapping two neighbours is one edit. */
#include "common/arguments/nearest.h"

#include "math/integer.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 32 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The optimal string alignment distance. cost[i][j] turns i letters of a into j letters of b. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t least = tf_min(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = tf_min(least, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = tf_min(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[a_length][b_length];
}

args_nearest args_nearest_to(const char *word, size_t length)
{
    return (args_nearest){.word = word, .length = length, .distance = SIZE_MAX};
}

void args_consider(args_nearest *nearest, const char *candidate)
{
    const size_t length = strlen(candidate);
    if (nearest->length == 0 || nearest->length > LONGEST_WORD || length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(nearest->word, nearest->length, candidate, length);

    /* An abbreviation is as good as one slip, however much it leaves out. */
    if (nearest->length >= 3 && strncasecmp(nearest->word, candidate, nearest->length) == 0)
        distance = tf_min(distance, 1);
    if (2 * distance <= tf_max(length, nearest->length) && distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
