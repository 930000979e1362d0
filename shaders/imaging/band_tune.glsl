// The nodes with a new frequency: a smoothed estimate, plus the smoothed remainder, which restores
// a steady drift at the borders. It stays within `spread` of `centre`. With the option START, the
// nodes have that frequency and no amplitude.
uniform sampler2D nodes, estimate, remainder;
uniform vec2 centre;
uniform float spread;

vec4 pixel(ivec2 p)
{
    if (START == 1)
        return vec4(0.0, 0.0, centre);
    vec4 a = fetch(estimate, p), b = fetch(remainder, p);
    vec2 offset = a.xy / a.zw + b.xy / b.zw - centre;
    return vec4(fetch(nodes, p).xy, centre + offset * spread / max(length(offset), spread));
}
