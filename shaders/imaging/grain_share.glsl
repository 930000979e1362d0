// Whether the edges round a cell are those of grain. With the option VOTE, red is the edges that
// say so and green is all of them. Otherwise this gives two shares, as screen_share.glsl does. They
// reach `thresholds` where the cell itself is speckled and most edges far round it agree.
uniform sampler2D cells; // Of grain_cells.glsl.
uniform sampler2D near;  // The same, blurred.
uniform sampler2D votes; // Blurred further.
uniform sampler2D waves; // With the option WAVES: their shares, which stay where they are better.
uniform vec2 thresholds;
uniform float black, least_step;

// For each edge: lone pixels, and those with at most one like neighbour. Small type has few of the
// first, and the type of a fine scan has few of either.
const float LONE = 0.03, SPECKS = 0.07;

// No type has this many edges. Grain does in its middle tones, where few pixels are alone.
const float CROWDED = 0.38;

// Fewer edges than this are dust, on white and on black.
const vec2 DUST = vec2(4e-3, 2e-4);

float score(vec2 shares)
{
    return min(shares.x / thresholds.x, shares.y / thresholds.y);
}

vec4 pixel(ivec2 p)
{
    vec4 around = fetch(near, p);
    float crowded = smoothstep(0.8 * CROWDED, CROWDED, around.x), edges = around.x + 1e-3;
    if (VOTE == 1)
        return complex(around.x * vec2(clamp(around.w / (LONE * edges), crowded, 1.0), 1.0));
    vec2 far = fetch(votes, p).xy;
    float dust = mix(DUST.y, DUST.x, clamp(0.5 * (around.y - black) / least_step, 0.0, 1.0));
    // The nearest cells keep the border tight, and the holes between such cells are closed.
    vec4 cell = vec4(0.0);
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            cell = max(cell, fetch(cells, clamp(p + ivec2(i, j), ivec2(0), target_size - 1)));
    float speckled = cell.w > 0.0 ? around.z / (SPECKS * edges) : 0.0;
    speckled = max(speckled, cell.x > 1.4 * CROWDED ? 2.0 * around.x / CROWDED : 2.0 * crowded);
    vec2 own = thresholds * vec2(speckled, far.x / (0.65 * (far.y + dust)));
    vec2 other = WAVES == 1 ? fetch(waves, p).xy : own;
    return complex(score(other) > score(own) ? other : own);
}
