/* Factors, smooth numbers and primitive roots. */
#include "math/integer.h"

int tf_log2_ceil(size_t n)
{
    int k = 0;
    for (size_t rest = n > 0 ? n - 1 : 0; rest > 0; rest >>= 1)
        k++;
    return k;
}

size_t tf_gcd(size_t a, size_t b)
{
    while (b != 0) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

size_t tf_least_factor(size_t n)
{
    for (size_t factor = 2; factor <= n / factor; factor++)
        if (n % factor == 0)
            return factor;
    return n;
}

bool tf_is_smooth(size_t n, size_t largest_prime)
{
    for (size_t factor = 2; factor <= largest_prime && n > 1; factor++)
        while (n % factor == 0)
            n /= factor;
    return n == 1;
}

/* It tries each power of the largest prime, and leaves the rest of n to the smaller ones. */
size_t tf_next_smooth(size_t n, size_t largest_prime)
{
    if (n <= 1)
        return 1;
    if (largest_prime <= 2)
        return tf_multiply((size_t)1 << (tf_log2_ceil(n) - 1), 2);
    size_t best = tf_next_smooth(n, largest_prime - 1);
    if (tf_least_factor(largest_prime) != largest_prime)
        return best;
    for (size_t power = largest_prime; power < best; power = tf_multiply(power, largest_prime))
        best = tf_min(best,
                      tf_multiply(power, tf_next_smooth(tf_ceil_div(n, power), largest_prime - 1)));
    return best;
}

static uint64_t power_modulo(uint64_t base, uint64_t exponent, uint64_t modulus)
{
    uint64_t result = 1;
    for (; exponent > 0; exponent >>= 1) {
        if (exponent & 1)
            result = result * base % modulus;
        base = base * base % modulus;
    }
    return result;
}

static bool is_primitive_root(size_t candidate, size_t prime)
{
    for (size_t rest = prime - 1; rest > 1;) {
        const size_t factor = tf_least_factor(rest);
        if (power_modulo(candidate, (prime - 1) / factor, prime) == 1)
            return false;
        rest /= factor;
    }
    return true;
}

size_t tf_primitive_root(size_t prime)
{
    size_t candidate = 2;
    while (!is_primitive_root(candidate, prime))
        candidate++;
    return candidate;
}
