
// Bluestein's chirp, exp(-pi i k^2 / n). The square is taken modulo 2n exactly, by way of 2^64 / 2n.
// The quotient's estimate is at most two too small, so what is left fits one word.
complex chirp(uint k)
{
    const uvec2 inverse = $INVERSE;
    uint carry, quotient, low;
    umulExtended(k, inverse.y, carry, low);
    umulExtended(k, k * inverse.x + carry, quotient, low);
    return root((k * k - quotient * $PERIOD) % $PERIOD, $ROOTS);
}
