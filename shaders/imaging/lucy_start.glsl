// The first estimate: the mean of the samples that each pixel lights. A pixel that lights almost
// none, deep in a gap or in the margin, keeps its guess.
uniform BLOCK faint, guess;
uniform BLOCK bright, coverage; // With the options BRIGHT and COVERAGE.
uniform float least_coverage;

vec4 pixel(ivec2 xy)
{
    ivec3 p = ivec3(xy, target_layer);
    float light = fetch(faint, p).x + (BRIGHT == 1 ? fetch(bright, p).x : 0.0);
    float seen = COVERAGE == 1 ? fetch(coverage, p).x : 1.0;
    float weight = max(seen, least_coverage), kept = fetch(guess, p).x;
    return real(max(seen < -0.5 ? kept : (light + (weight - seen) * kept) / weight, 0.0));
}
