// Complex arithmetic. A vec4 is two complex values, (re, im, re, im), from two different arrays.
// These two lanes never mix, so what one holds cannot spoil the other.

vec4 times_i(vec4 value)
{
    return vec4(-value.y, value.x, -value.w, value.z);
}

vec4 conjugate(vec4 value)
{
    return vec4(value.x, -value.y, value.z, -value.w);
}

// Both lanes times one weight.
vec4 times(vec4 value, vec2 weight)
{
    return value * weight.x + times_i(value) * weight.y;
}

// Each lane times its own weight.
vec4 times_each(vec4 value, vec4 weights)
{
    return value * weights.xxzz + times_i(value) * weights.yyww;
}
