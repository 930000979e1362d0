// Copies a result from the plan's own texture into the caller's, whose format converts it.
//
// SAMPLER  The type of both textures.
// LAYERED  They are array or 3D textures.

uniform SAMPLER source;
uniform ivec3 offset; // From this fragment to its texel. The third coordinate is the layer.

out vec4 result;

void main()
{
    ivec3 texel = ivec3(gl_FragCoord.xy, 0) + offset;
#if LAYERED
    result = storable(texelFetch(source, texel, 0));
#else
    result = storable(texelFetch(source, texel.xy, 0));
#endif
}
