// How much of each pixel a screen covers, from the scores of its cells. Screens that claim the same
// pixel share it, nearly all to the one that explains most. So with the option CLAIM this adds the
// screen to the others' `claims`, whose red is the largest cover and green the sum of the weights.
uniform sampler2D cells;
uniform sampler2D claims; // With the option OTHERS.
uniform float side;       // Of a cell, in the target's pixels.

vec4 pixel(ivec2 p)
{
    vec2 own = between(cells, (vec2(p) + 0.5) / side - 0.5).xy;
    float cover = smoothstep(0.7, 1.1, own.x), weight = cover * pow(own.y + 1e-3, 6.0);
    vec2 all_claims = OTHERS == 1 ? fetch(claims, p).xy : vec2(0.0);
    if (CLAIM == 1)
        return complex(vec2(max(all_claims.x, cover), all_claims.y + weight));
    return real(OTHERS == 1 ? all_claims.x * weight / max(all_claims.y, 1e-30) : cover);
}
