// The frequency that the phases of a node and its neighbours show, along x and along y, each times
// a weight that follows in blue and alpha. With the option AGAIN, it is less the smoothed estimate.
uniform sampler2D nodes, estimate;
uniform sampler2D rest; // With the option PROPORTIONAL.
uniform float spacing;

vec2 along(ivec2 p, ivec2 axis, float known)
{
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 2; i++) {
        ivec2 from = p - i * axis, to = from + axis;
        if (any(lessThan(from, ivec2(0))) || any(greaterThanEqual(to, target_size)))
            continue;
        vec4 a = fetch(nodes, from), b = fetch(nodes, to);
        float expected = 0.5 * dot(a.zw + b.zw, vec2(axis));
        vec2 slip = times(times(b.xy, conjugate(a.xy)), turn(-expected * spacing));
        float weight = sqrt(length(a.xy) * length(b.xy));
        float more = slip == vec2(0.0) ? 0.0 : atan(slip.y, slip.x) / (2.0 * PI * spacing);
        sum += (weight + 1e-20) * vec2(expected + more - known, 1.0);
    }
    return sum;
}

vec4 pixel(ivec2 p)
{
    vec2 known = AGAIN == 1 ? fetch(estimate, p).xy / fetch(estimate, p).zw : vec2(0.0);
    // In the dark, a large part of the tone is still a faint wave.
    float tone = PROPORTIONAL == 1 ? abs(between(rest, vec2(p) * spacing).x) + 1e-6 : 1.0;
    return tone * vec4(along(p, ivec2(1, 0), known.x), along(p, ivec2(0, 1), known.y)).xzyw;
}
