// Writes the scaled result in the caller's layout: into their texture, or into a sheet that is then
// copied to their buffer. The defines that describe the operand are as in operand.glsl.
//
// RESULT_TAPS  Not zero when it finishes a cosine or sine transform: see taps.glsl.
// EPILOGUE     How many textures epilogue() reads, or -1 when there is no such function.

uniform ivec4 operand_size;
uniform ivec3 operand_origin, operand_centre;
uniform int cell_width, sheet_height, sheet_columns;

out vec4 result;

// Where this fragment is in the output. The first coordinate counts texels' worth of the batch.
ivec4 stored_coordinates()
{
    ivec2 here = ivec2(gl_FragCoord.xy) - operand_origin.xy;
#if STAGED
    int column = quotient(here.x, cell_width);
    int cell = (page * sheet_columns + column) * sheet_height + here.y;
    return coordinates(min((cell - column) * cell_width + here.x, count - 1));
#elif LAYERED
    int member = quotient(page, operand_size.y);
    return ivec4(member, page - member * operand_size.y, here.yx);
#else
    int slice = quotient(here.y, operand_size.z);
    int member = quotient(here.y, operand_size.z * operand_size.y);
    return ivec4(member, slice - member * operand_size.y, here.y - slice * operand_size.z, here.x);
#endif
}

// Both members of a group. Real ones are in x and z.
vec4 group_value(int group, ivec3 at)
{
#if RESULT_TAPS
    return tapped_result(ivec4(group, at), inner_product(ivec4(0, at), result_axis)).xxyy * gain.x;
#elif REAL
    bool imaginary;
    vec4 value = source_value(packed_place(ivec4(group, at), imaginary));
    return (imaginary ? value.yyww : value.xxzz) * gain.x;
#else
    return source_value(ivec4(group, at)) * gain.xyxy;
#endif
}

vec4 texel_value(ivec4 at)
{
#if PER_TEXEL == 1
    vec4 value = group_value(at.x >> 1, at.yzw);
    return (at.x & 1) == 0 ? value.xyxy : value.zwzw;
#elif PER_TEXEL > 2
    int member = PER_TEXEL * at.x;
    int second = min((member >> 1) + 1, (operand_size.x - 1) >> 1);
    vec4 value = vec4(group_value(member >> 1, at.yzw).xz, group_value(second, at.yzw).xz);
    return (member & 1) == 0 ? value : value.yzww;
#elif REAL
    return group_value(at.x, at.yzw).xzxz;
#else
    return group_value(at.x, at.yzw);
#endif
}

#if EPILOGUE >= 0
uniform SAMPLER epilogue_a, epilogue_b;
uniform vec4 epilogue_constants;

vec4 with_epilogue(vec4 value)
{
#if LAYERED
    ivec3 here = ivec3(gl_FragCoord.xy, operand_origin.z + page);
#else
    ivec2 here = ivec2(gl_FragCoord.xy);
#endif
    vec4 a = vec4(0.0), b = vec4(0.0);
#if EPILOGUE > 0
    a = texelFetch(epilogue_a, here, 0);
#endif
#if EPILOGUE > 1
    b = texelFetch(epilogue_b, here, 0);
#endif
    for (int channel = 0; channel < PER_TEXEL; channel++)
        value[channel] = epilogue(value[channel], a[channel], b[channel], epilogue_constants);
    return value;
}
#endif

void main()
{
    ivec4 at = stored_coordinates();
#if CENTRED
    at.yzw -= operand_centre;
    at.yzw += operand_size.yzw * ivec3(lessThan(at.yzw, ivec3(0)));
#endif
    vec4 value = texel_value(at);
#if EPILOGUE >= 0
    value = with_epilogue(value);
#endif
    result = storable(value);
}
