// Brings the caller's input into a working texture, two members of the batch to a texel. A
// cosine or sine transform has its own value_at(), in taps.glsl.

#if !INPUT_TAPS
vec4 value_at(ivec4 at)
{
#if REAL
    at = unpacked(at);
    vec4 value = operand_value(at);
    if (packing_factor > 1)
        value.yw = operand_value(at + packing_axis).xz;
    return value;
#else
    return with_mirror_image(operand_value(at) * gain.xyxy, at.w);
#endif
}
#endif
