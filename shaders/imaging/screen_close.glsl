// One of the four stages of two morphological closings: the largest value along an axis in the
// first two, and the least in the others. In between, the plane has a margin, so that the strip
// between a picture and the page's border is no hole.
//
// The first stage turns a cell's two shares into a score, which is 1 where both just reach their
// thresholds. Red is that score with small holes closed, and green with large ones, grown a little.
// Blue is the lightest tone nearby, and alpha the lightest that has no screen, which is the paper.
//
// Shadows have few dots, but type on light paper has no shadows. So there the last stage takes
// green for red. It then puts the wide share in green.
uniform sampler2D plane, shares, tones;
uniform int stage;
uniform ivec2 reach; // For small holes, which is the margin too, and for large ones.
uniform vec2 thresholds;
uniform float black;

const float SHADOW = 0.6;

vec4 pixel(ivec2 p)
{
    ivec2 axis = (stage & 1) == 0 ? ivec2(1, 0) : ivec2(0, 1), last = textureSize(plane, 0) - 1;
    ivec2 middle = p + (stage == 0 ? -reach.x : stage == 3 ? reach.x : 0);
    float sense = stage < 2 ? 1.0 : -1.0;
    int far = stage < 2 ? reach.y : reach.y - reach.x;
    vec4 most = vec4(-1e30);
    for (int i = -far; i <= far; i++) {
        ivec2 wanted = middle + i * axis, q = clamp(wanted, ivec2(0), last);
        vec4 value = fetch(plane, q);
        if (stage == 0) {
            float score = min(value.x / thresholds.x, value.y / thresholds.y);
            float tone = fetch(tones, q).y - black;
            bool clear = value.y < 0.5 * thresholds.y;
            value = vec4(q == wanted ? score : 0.0, score, tone, clear ? tone : 0.0);
        }
        value *= sense;
        most = max(most, vec4(abs(i) <= reach.x ? value.x : -1e30, value.yzw));
    }
    most = vec4(sense * most.xy, stage < 2 ? most.zw : fetch(plane, middle).zw);
    if (stage < 3)
        return most;
    bool shadow = max(fetch(tones, p).y - black, SHADOW * SHADOW * most.z) < SHADOW * most.w;
    return vec4(shadow ? most.y : most.x, fetch(shares, p).y, 0.0, 0.0);
}
