
layout(std430, binding = $BINDING) $ACCESS buffer $NAME_block { $ELEMENT $NAME_data[]; };

uint $NAME_offset(uvec4 at)
{
    return $OFFSET;
}

// `ahead` is constant, so one sum serves a whole butterfly.
uint $NAME_address(Place p, uvec4 ahead)
{
#for STRIPS
    p.at.w += ahead.w % $STRIP;
    ahead.w -= ahead.w % $STRIP;
#end
    return $ORIGIN + $NAME_offset(p.at)$DISGUISE + $NAME_offset(ahead);
}

#unless WRITTEN
complex $NAME_load(Place p, uvec4 ahead)
{
    uint i = $NAME_address(p, ahead);
    return $BOUND$WIDEN($NAME_data[i]$IMAGINARY);
}
#end
#for WRITTEN
void $NAME_store(Place p, uvec4 ahead, real re, real im)
{
    uint i = $NAME_address(p, ahead);
    $BOUND$NAME_data[i] = $SCALE$VALUE;
}
#end
