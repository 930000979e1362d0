// Rounds a texel as IEEE 754 converts to a float with five bits of exponent, so that the driver's
// own conversion has nothing left to decide.
//
// FRACTION_BITS  Of each channel.

vec4 storable(vec4 texel)
{
    const uvec4 dropped = 23u - FRACTION_BITS;
    const uint infinity = 0x7f800000u;
    const uint too_large = 0x47800000u; // 2^16

    uvec4 bits = floatBitsToUint(texel);
    uvec4 size = bits & 0x7fffffffu;
    // Adding just under half of the last place, or half if that place is odd, rounds ties to even.
    uvec4 nearest = (size + (uvec4(1u) << (dropped - 1u)) - 1u + ((size >> dropped) & 1u)) >> dropped;
    nearest <<= dropped;
    // A NaN is above infinity, and stays as it is.
    uvec4 overflowed = uvec4(greaterThanEqual(nearest, uvec4(too_large)));
    size = overflowed * max(size, infinity) + (1u - overflowed) * nearest;
    return uintBitsToFloat(size | (bits & 0x80000000u));
}
