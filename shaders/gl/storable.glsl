// Rounds a texel as IEEE 754 converts to a float with five bits of exponent, so that the driver's
// own conversion has nothing left to decide.
//
// FRACTION_BITS  Of each channel.

vec4 storable(vec4 texel)
{
    const uvec4 dropped = 23u - FRACTION_BITS;
    // Halfway from the largest number to 2^16.
    const vec4 too_large = 65536.0 - 16384.0 / vec4(uvec4(1u) << FRACTION_BITS);

    // Adding just under half of the last place, or half if that place is odd, rounds ties to even.
    uvec4 bits = floatBitsToUint(texel);
    bits += (uvec4(1u) << (dropped - 1u)) - 1u + ((bits >> dropped) & 1u);
    vec4 nearest = uintBitsToFloat(bits & (uvec4(~0u) << dropped));
    // The product is infinite, or the NaN that the texel is.
    return mix(texel * 1e38, nearest, lessThan(abs(texel), too_large));
}
