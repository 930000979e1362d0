// Reading or writing one array of a pass. The file is included once for each, with the array's
// name as the prefix of everything it defines.
//
// A line's point number is passed as `point + ahead`, where `ahead` is a constant, so that one
// address serves a whole butterfly. A point's `position` is its index along the whole axis.
// No function returns early: NVIDIA's compiler turns that into a loop.

#if PORT_TEXTURE && PORT_WRITTEN
layout(PORT_FORMAT, binding = 0) uniform image2D port_image;
#elif PORT_TEXTURE
layout(binding = PORT_BINDING) uniform sampler2D port_texture;
#else
layout(std430, binding = PORT_BINDING) PORT_ACCESS buffer port_block { PORT_VALUE port_data[]; };
#endif

#if PORT_ORDER == 0
#define PORT_AT time_at
#else
#define PORT_AT frequency_at
#endif

// A line's offset in a buffer, or its row in a texture, but for the position.
uint port_base[2];

// The array is stored in tiles, which are one value long where it is not tiled.
#define PORT_TERM(i, c) ((i) / PORT_TILE.c * PORT_STRIDE.c + (i) % PORT_TILE.c * PORT_INNER.c)

void port_aim(uint member)
{
    uvec4 at = line[member].PORT_AT;
    port_base[member] = ORIGINS[PORT_INDEX] + PORT_TERM(at.x, x) + PORT_TERM(at.y, y) +
                        PORT_TERM(at.z, z) + PORT_TERM(at.w, w);
}

uint port_position(uint member, uint point)
{
    return line[member].first[PORT_ORDER] + point * PORT_STEP;
}

// Half of a real signal's spectrum is stored. The rest is its conjugate, mirrored.
#if PORT_FOLDED
#define PORT_MIRRORED(position) ((position) > PORT_EXTENT / 2u)
#define PORT_FOLD(position) (PORT_MIRRORED(position) ? PORT_EXTENT - (position) : (position))
#else
#define PORT_FOLD(position) (position)
#endif

bool port_holds(uint member, uint position)
{
    bool held = member == 0u || line[member].live;
#if PORT_CLIPPED
    held = held && position < PORT_EXTENT;
#endif
#if PORT_FOLDED && PORT_WRITTEN
    // Lines that are their own mirror image would write each value twice.
    held = held && !(PORT_MIRRORED(position) && 2u * position % PORT_PERIOD == 0u);
#endif
    return held;
}

uint port_strip_address(uint member, uint point)
{
    return (point * PORT_MEMBERS + member) * STRIP_LINES + line[member].number - STRIP_LINE;
}

uint port_address(uint member, uint point, uint ahead)
{
#if PORT_IN_STRIP
    return port_strip_address(member, point + ahead);
#elif PORT_FOLDED
    uint position = port_position(member, point + ahead), stored = PORT_FOLD(position);
    return port_base[member] + PORT_TERM(stored, AXIS);
#else
    uint near = ahead % PORT_TILE.AXIS, position = port_position(member, point + near);
    uint leap = (ahead - near) * PORT_STEP / PORT_TILE.AXIS * PORT_STRIDE.AXIS;
    return port_base[member] + PORT_TERM(position, AXIS) + leap;
#endif
}

#if PORT_TEXTURE
// A uniform, because NVIDIA's driver 580 miscompiles a fetch at a small constant minus a variable:
// it makes the constant a texel offset, and negates the integer as if it were a float.
layout(location = PORT_CORNER_LOCATION) uniform uvec2 port_corner;

// Here the strides count rows, and a tile of the batch is the arrays that share a texel.
ivec2 port_texel(uint member, uint position)
{
    uvec4 along = uvec4(0u);
    along.AXIS = PORT_FOLD(position);
    uint row = port_base[member] + along.AXIS * PORT_STRIDE.AXIS;
    return ivec2(port_corner + uvec2(line[member].PORT_AT.w + along.w, row));
}

uint port_channel(uint member)
{
    return line[member].PORT_AT.x % PORT_TILE.x * (PORT_REAL == 1 ? 1u : 2u);
}
#endif

#if PORT_GUARDED
#define PORT_GUARD if (port_holds(member, position))
#else
#define PORT_GUARD
#endif

#if PORT_WRITTEN

void port_write(uint member, uint point, uint ahead, complex value)
{
    uint position = port_position(member, point + ahead);
#if PORT_FOLDED
    value = PORT_MIRRORED(position) ? conjugate(value) : value;
#endif
    PORT_GUARD {
#if PORT_TEXTURE
        ivec2 place = port_texel(member, position);
        vec4 texel = PORT_TILE.x > 1u ? imageLoad(port_image, place) : vec4(0.0);
        bvec4 real_part = equal(uvec4(0u, 1u, 2u, 3u), uvec4(port_channel(member)));
        texel = mix(texel, vec4(SCALE * value.x), real_part);
#if !PORT_REAL
        texel = mix(texel, vec4(SCALE * value.y), real_part.wxyz);
#endif
        imageStore(port_image, place, texel);
#else
        port_data[port_address(member, point, ahead)] = PORT_VALUE(SCALE * value);
#endif
    }
}

#else

complex port_read(uint member, uint point, uint ahead)
{
    uint position = port_position(member, point + ahead);
    complex value = ZERO;
    PORT_GUARD {
#if PORT_TEXTURE
        vec4 texel = texelFetch(port_texture, port_texel(member, position), 0);
        uint channel = port_channel(member);
        value = channel < 2u ? texel.xy : texel.zw;
        value.x = channel % 2u == 0u ? value.x : value.y;
#else
        value = complex(port_data[port_address(member, point, ahead)]);
#endif
    }
#if PORT_REAL
    value.y = 0.0;
#elif PORT_FOLDED
    value = PORT_MIRRORED(position) ? conjugate(value) : value;
#endif
    return value;
}

#endif
