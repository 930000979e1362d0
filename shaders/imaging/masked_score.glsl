// How far a correlation coefficient stands above chance, which falls as the root of the count.
uniform BLOCK aa, bb, ab, count;
uniform float least_count;
uniform vec2 largest; // Of aa and bb. Their rounding error follows it.

vec4 pixel(ivec2 xy)
{
    ivec3 p = ivec3(xy, target_layer);
    vec2 spread = sqrt(max(vec2(fetch(aa, p).x, fetch(bb, p).x), max(1e-4 * largest, 1e-30)));
    float samples = fetch(count, p).x;
    return real(samples < least_count ? 0.0 : fetch(ab, p).x / spread.x / spread.y * sqrt(samples));
}
