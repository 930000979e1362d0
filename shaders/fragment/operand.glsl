// Reading the caller's input or kernel.
//
// STAGED     It was a buffer, and has been copied to a sheet: see sheet.h.
// SAMPLER    The type of its texture, or of the sheet.
// LAYERED    That is an array or 3D texture.
// REAL       Its values are real.
// PER_TEXEL  Members of the batch in one texel: 1 to 4.
// SINGLE     Its batch is one array, which both lanes get.
// CENTRED    Index 0 is stored in the middle of some axis.
// WINDOWED   The first table holds a weight for each stored index, one axis after another.

uniform SAMPLER operand;
uniform int operand_lod;
uniform ivec4 operand_size;   // The batch, then the stored extent of each axis.
uniform ivec3 operand_origin; // x, y and layer.
uniform ivec3 operand_centre; // Where index 0 of each axis is stored.
uniform ivec4 sheet_stride;
uniform int cell_width, sheet_height, sheet_columns;

// at.x counts texels' worth of the batch.
vec4 operand_texel(ivec4 at)
{
#if STAGED
    int index = inner_product(at, sheet_stride);
    int cell = quotient(index, cell_width);
    int column = quotient(index, cell_width * sheet_height);
    int layer = quotient(index, cell_width * sheet_height * sheet_columns);
    int x = (column - layer * sheet_columns - cell) * cell_width + index;
    return texelFetch(operand, ivec3(x, cell - column * sheet_height, layer), 0);
#elif LAYERED
    int slice = at.x * operand_size.y + at.y;
    return texelFetch(operand, operand_origin + ivec3(at.wz, slice), operand_lod);
#else
    int row = (at.x * operand_size.y + at.y) * operand_size.z + at.z;
    return texelFetch(operand, operand_origin.xy + ivec2(at.w, row), operand_lod);
#endif
}

// Both members of a group, as complex values.
vec4 stored_value(int group, ivec3 stored)
{
#if SINGLE
    return operand_texel(ivec4(0, stored)).xyxy;
#elif PER_TEXEL == 1
    return vec4(operand_texel(ivec4(2 * group, stored)).xy,
                operand_texel(ivec4(min(2 * group + 1, operand_size.x - 1), stored)).xy);
#elif PER_TEXEL == 3
    ivec2 member = min(2 * group + ivec2(0, 1), operand_size.x - 1);
    ivec2 texel = member / 3;
    ivec2 channel = member - 3 * texel;
    return vec4(operand_texel(ivec4(texel.x, stored))[channel.x], 0.0,
                operand_texel(ivec4(texel.y, stored))[channel.y], 0.0);
#elif PER_TEXEL == 4
    vec4 texel = operand_texel(ivec4(group >> 1, stored));
    return (group & 1) == 0 ? texel.xxyy : texel.zzww;
#elif REAL
    return operand_texel(ivec4(group, stored)).xxyy;
#else
    return operand_texel(ivec4(group, stored));
#endif
}

// The values of group at.x. They are zero beyond the extent.
vec4 operand_value(ivec4 at)
{
    ivec3 within = min(at.yzw, operand_size.yzw - 1);
    ivec3 stored = within;
#if CENTRED
    stored += operand_centre;
    stored -= operand_size.yzw * ivec3(greaterThanEqual(stored, operand_size.yzw));
#endif
    vec4 value = stored_value(at.x, stored);
#if WINDOWED
    ivec3 entry = stored + ivec3(0, operand_size.y, operand_size.y + operand_size.z);
    value *= first_entry(entry.x).x * first_entry(entry.y).x * first_entry(entry.z).x;
#endif
#if REAL
    value.yw = vec2(0.0);
#endif
    return within == at.yzw ? value : vec4(0.0);
}
