// A Gaussian sum of weighted amplitudes along one axis. Each is first turned back by the phase that
// the bands gain on the way to it, so they add up however the bands bend. With the option LAST, the
// result is the nodes with their new amplitudes.
uniform sampler2D sums, nodes;
uniform ivec2 axis;
uniform int reach;
uniform float sigma, spacing;
uniform float least_share; // One over the largest amplitude allowed, or zero.

vec4 pixel(ivec2 p)
{
    vec2 own = fetch(nodes, p).zw;
    vec3 sum = fetch(sums, p).xyz;
    for (int side = -1; side <= 1; side += 2) {
        vec2 before = own;
        float phase = 0.0;
        for (int i = 1; i <= reach; i++) {
            ivec2 q = p + side * i * axis;
            if (q != clamp(q, ivec2(0), target_size - 1))
                break;
            vec2 here = fetch(nodes, q).zw;
            phase += 0.5 * spacing * dot(before + here, vec2(side * axis));
            before = here;
            vec3 term = exp(-0.5 * float(i * i) / (sigma * sigma)) * fetch(sums, q).xyz;
            sum += vec3(times(term.xy, turn(-phase)), term.z);
        }
    }
    if (LAST == 0)
        return vec4(sum, 0.0);
    return vec4(sum.xy / max(max(sum.z, length(sum.xy) * least_share), 1e-30), own);
}
