
layout($LAYOUT) $ACCESS uniform $TYPE $NAME_texture;

// x, y, layer and level of detail. A uniform, because NVIDIA's driver 580 miscompiles a fetch at a
// small constant minus a variable: it negates the integer as if it were a float.
layout(location = $LOCATION) uniform ivec4 $NAME_origin;

$TEXEL $NAME_texel(Place p, uvec4 ahead)
{
    const uvec4 size = $SIZE;
    uvec4 at = p.at + ahead;
#for ALIGNED
    uint slice = (p.at.x / $SHARING + ahead.x / $SHARING) * size.y + at.y;
#end
#unless ALIGNED
    uint slice = at.x / $SHARING * size.y + at.y;
#end
#for LAYERED
    return $NAME_origin.xyz + ivec3(at.w, at.z, slice);
#end
#unless LAYERED
    return $NAME_origin.xy + ivec2(at.w, slice * size.z + at.z);
#end
}

#unless WRITTEN
complex $NAME_load(Place p, uvec4 ahead)
{
    vec4 texel = $FETCH($NAME_texture, $NAME_texel(p, ahead)$LEVEL);
#for ALIGNED
    uint lane = ahead.x % $SHARING;
#end
#unless ALIGNED
    uint lane = (p.at.x + ahead.x) % $SHARING;
#end
#for REAL
    return complex(lane < 2u ? (lane == 0u ? texel.x : texel.y) : lane == 2u ? texel.z : texel.w, 0.0);
#end
#unless REAL
    return lane == 0u ? texel.xy : texel.zw;
#end
}
#end
#for WRITTEN
#for OPERANDS
layout(binding = $c) uniform $SAMPLER operand$c;
#end
#for KEEPS
// The same image. Each store needs its own texel's load, and under this name waits for no other.
layout($LAYOUT) restrict readonly uniform $TYPE kept_texture;
#end
#for EPILOGUE
layout(location = $CONSTANTS) uniform vec4 constants;

#end
// Each part has a component for each lane.
void $NAME_store(Place p, uvec4 ahead, vec4 re, vec4 im)
{
    $TEXEL place = $NAME_texel(p, ahead);
    vec4 texel = $SCALE$VALUE;
#for EPILOGUE
    vec4 operands[4] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
#end
#for OPERANDS
    operands[$c] = texelFetch(operand$c, place, 0);
#end
#for FINISHED
    texel.$c = epilogue(texel.$c, operands[2].$c, operands[3].$c, constants);
#end
    texel = storable(texel);
#for KEEPS
    uint used = min($BATCH - p.at.x, $SHARING) * $NUMBERS;
    if (used < $CHANNELS)
        texel = mix(imageLoad(kept_texture, place), texel, lessThan(uvec4(0u, 1u, 2u, 3u), uvec4(used)));
#end
    imageStore($NAME_texture, place, texel);
}
#end
