// One of the four stages of two morphological closings: the largest value along an axis in the first
// two, and the least in the others. In between, the plane has a margin, so that the strip between a
// picture and the page's border is no hole. The first stage turns a cell's two shares into a score,
// which is 1 where both just reach their thresholds. Red is that score with small holes closed, and
// blue with large ones, and grown a little. Alpha is the lightest tone nearby.
// The last stage takes blue for red in the
// shadows, which have few dots but are no place for type, and puts the wide share in green.
uniform sampler2D plane, shares, tones;
uniform int stage;
uniform ivec2 reach; // For small holes, which is the margin too, and for large ones.
uniform vec2 thresholds;

const float SHADOW = 0.6;

vec4 pixel(ivec2 p)
{
    ivec2 axis = (stage & 1) == 0 ? ivec2(1, 0) : ivec2(0, 1), last = textureSize(plane, 0) - 1;
    ivec2 middle = p + (stage == 0 ? -reach.x : stage == 3 ? reach.x : 0);
    float sense = stage < 2 ? 1.0 : -1.0;
    vec3 most = vec3(-1e30);
    int far = stage < 2 ? reach.y : reach.y - reach.x;
    for (int i = -far; i <= far; i++) {
        ivec2 wanted = middle + i * axis, q = clamp(wanted, ivec2(0), last);
        vec3 value = fetch(plane, q).xzw;
        if (stage == 0) {
            vec2 scores = fetch(plane, q).xy / thresholds;
            float score = min(scores.x, scores.y);
            value = vec3(q == wanted ? score : 0.0, score, fetch(tones, q).y);
        }
        value *= sense;
        most = max(most, vec3(abs(i) <= reach.x ? value.x : -1e30, value.yz));
    }
    most = vec3(sense * most.xy, stage < 2 ? most.z : fetch(plane, middle).w);
    if (stage < 3)
        return vec4(most.x, 0.0, most.yz);
    return vec4(fetch(tones, p).y < SHADOW * most.z ? most.y : most.x, fetch(shares, p).y, 0.0, 0.0);
}
