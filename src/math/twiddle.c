/* Roots of unity, chirps, and a plain CPU transform for the tables that plans upload. */
#include "math/twiddle.h"

#include "math/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double quarter_turn = 1.57079632679489661923;

tf_complex tf_twiddle(uint64_t k, uint64_t n)
{
    /* Split k / n into whole quarter turns and a rest of at most an eighth of a turn. */
    const uint64_t quarters = 4 * (k % n);
    const uint64_t quadrant = (quarters + n / 2) / n;
    const double angle = quarter_turn * ((double)quarters - (double)(quadrant * n)) / (double)n;
    const double c = cos(angle);
    const double s = sin(angle);
    const tf_complex rotated[4] = {{c, -s}, {-s, -c}, {-c, s}, {s, c}};
    return rotated[quadrant % 4];
}

tf_complex tf_chirp(uint64_t k, uint64_t n)
{
    return tf_twiddle(k * k % (2 * n), 2 * n);
}

tf_complex *tf_chirp_spectrum(size_t n, size_t padded)
{
    return tf_cropped_chirp_spectrum(n, padded, n);
}

/* Output k meets input j through conj c[k - j]. The first `outputs` points serve k >= j, and the
 * rest, wrapped round, serve k < j. */
tf_complex *tf_cropped_chirp_spectrum(size_t n, size_t padded, size_t outputs)
{
    tf_complex *spectrum = calloc(padded, sizeof *spectrum);
    if (!spectrum)
        return NULL;
    for (size_t lag = 0; lag < tf_min(n, padded); lag++) {
        const tf_complex chirp = tf_chirp(lag, n);
        const tf_complex value = {chirp.re / (double)padded, -chirp.im / (double)padded};
        if (lag < outputs)
            spectrum[lag] = value;
        if (lag > 0 && padded - lag >= outputs)
            spectrum[padded - lag] = value;
    }
    if (!tf_transform_table(spectrum, padded)) {
        free(spectrum);
        return NULL;
    }
    return spectrum;
}

static tf_complex multiply_add(tf_complex a, tf_complex b, tf_complex sum)
{
    return (tf_complex){sum.re + (a.re * b.re - a.im * b.im), sum.im + (a.re * b.im + a.im * b.re)};
}

/* One Stockham stage, which joins `radix` transforms of length `done` into one. */
static void join(const tf_complex *from, tf_complex *to, const tf_complex *roots, size_t n,
                 size_t done, size_t radix)
{
    const size_t joined = done * radix;
    const size_t blocks = n / joined;
    for (size_t k = 0; k < joined; k++) {
        const tf_complex *source = from + (k % done) * radix * blocks;
        tf_complex *target = to + k * blocks;
        memcpy(target, source, blocks * sizeof *target);
        for (size_t r = 1; r < radix; r++) {
            const tf_complex weight = roots[k * r % joined * blocks];
            for (size_t block = 0; block < blocks; block++)
                target[block] = multiply_add(source[r * blocks + block], weight, target[block]);
        }
    }
}

bool tf_transform_table(tf_complex *values, size_t n)
{
    tf_complex *roots = calloc(n, 2 * sizeof *roots);
    if (!roots)
        return false;
    for (size_t k = 0; k < n; k++)
        roots[k] = k <= n / 2 ? tf_twiddle(k, n) : (tf_complex){roots[n - k].re, -roots[n - k].im};

    tf_complex *from = values;
    tf_complex *to = roots + n;
    for (size_t done = 1; done < n;) {
        const size_t radix = tf_least_factor(n / done);
        join(from, to, roots, n, done, radix);
        done *= radix;
        tf_complex *written = to;
        to = from;
        from = written;
    }
    if (from != values)
        memcpy(values, from, n * sizeof *values);
    free(roots);
    return true;
}
