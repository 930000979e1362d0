// The gain of a recipe and a mask picture at each frequency of a grid.
uniform int grid;
uniform ivec2 size;      // Of the transform.
uniform ivec2 origin;    // The bin at the target's origin.
uniform float mean_gain; // At frequency zero, unless it is negative.
uniform int pass_count;
uniform vec4 passes[8]; // Whether it is a high-pass, cutoff, shape, order.
uniform vec4 stripes;   // Width and keep: horizontal, then vertical. Width zero means none.
uniform sampler2D marks, mask; // These and the stripes need the options MARKS, MASK and STRIPES.

const int HALF_SPECTRUM = 0, COSINES = 1, CENTRED = 2;
const float BUTTERWORTH = 0.0, GAUSSIAN = 1.0;
const float NOTCH = 0.0, BRUSH = 1.0;
const int CELLS = 32;

// One at zero, and one half at `width`.
float bell(float x, float width)
{
    float ratio = min(abs(x) / width, 10.0);
    return exp2(-ratio * ratio);
}

float lowpass(float f, vec4 pass)
{
    if (pass.z == BUTTERWORTH)
        return 1.0 / (1.0 + exp2(min(2.0 * pass.w * log2(max(f / pass.y, 1e-20)), 100.0)));
    if (pass.z == GAUSSIAN)
        return bell(f, pass.y);
    return f <= pass.y * 1.0000005 ? 1.0 : 0.0; // A bin on the cutoff passes, however it rounded.
}

float pass_gain(float f, vec4 pass)
{
    float low = lowpass(f, pass);
    return pass.x != 0.0 ? 1.0 - low : low;
}

// These do not change when either frequency changes its sign.
float symmetric_gain(vec2 f)
{
    float gain = pass_count > 0 ? pass_gain(length(f), passes[0]) : 1.0;
    if (SEVERAL_PASSES == 1) // Indexing uniforms is slow on llvmpipe.
        for (int i = 1; i < pass_count; i++)
            gain *= pass_gain(length(f), passes[i]);
    if (STRIPES == 1 && stripes.x > 0.0)
        gain *= 1.0 - bell(f.x, stripes.x) * (1.0 - bell(f.y, stripes.y));
    if (STRIPES == 1 && stripes.z > 0.0)
        gain *= 1.0 - bell(f.y, stripes.z) * (1.0 - bell(f.x, stripes.w));
    return gain;
}

// From a segment, given by its middle and half its span. Frequencies repeat with period one.
float distance_to(vec4 segment, vec2 f)
{
    vec2 d = f - segment.xy;
    d -= round(d);
    float along = dot(d, segment.zw) / max(dot(segment.zw, segment.zw), 1e-30);
    return length(d - clamp(along, -1.0, 1.0) * segment.zw);
}

vec4 table(int index)
{
    int width = textureSize(marks, 0).x, x = index & (width - 1); // A power of two.
    return fetch(marks, ivec2(x, int(float(index - x) / float(width) + 0.5)));
}

// Where the list of this frequency's cell begins and ends: see marks.c.
ivec2 list_at(vec2 f)
{
    ivec2 cell = ivec2(floor(f * float(CELLS))) & (CELLS - 1);
    return ivec2(table(cell.y * CELLS + cell.x).xy);
}

// At two frequencies. One loop walks both lists, since llvmpipe pays for a loop with no turns too.
vec2 marks_gains(vec2 first, vec2 second, bool both)
{
    ivec2 a = list_at(first), b = both ? list_at(second) : ivec2(0);
    vec2 gain = vec2(1.0), paint = vec2(0.0);
    for (int i = a.x; i < a.y + b.y - b.x; i += 2) {
        bvec2 which = bvec2(i < a.y, i >= a.y);
        int index = which.x ? i : i - a.y + b.x;
        vec2 f = which.x ? first : second;
        vec4 segment = table(index), mark = table(index + 1);
        float d = min(distance_to(segment, f), distance_to(segment, -f));
        float cover = 1.0 - smoothstep(0.5, 1.5, d / mark.x);
        vec2 painted = mark.y == BRUSH ? max(paint, cover) : min(paint, 1.0 - cover);
        if (mark.y == NOTCH)
            gain = mix(gain, gain * (1.0 - bell(d, mark.x)), which);
        else
            paint = mix(paint, painted, which);
    }
    return gain * (1.0 - paint);
}

float mask_at(vec2 f)
{
    ivec2 n = textureSize(mask, 0);
    vec2 place = f * vec2(n) + vec2(n / 2);
    vec2 t = place - floor(place);
    ivec2 a = modulo(ivec2(floor(place)), n), b = modulo(a + 1, n);
    return mix(mix(fetch(mask, a).x, fetch(mask, ivec2(b.x, a.y)).x, t.x),
               mix(fetch(mask, ivec2(a.x, b.y)).x, fetch(mask, b).x, t.x), t.y);
}

// A real result needs the same gain at f and -f, so a mask's two are averaged.
float mask_gain(vec2 f)
{
    return MASK == 1 ? 0.5 * (mask_at(f) + mask_at(-f)) : 1.0;
}

// A product of cosines is two waves, at (fx, fy) and (fx, -fy). Red is the mean of their gains, and
// green half the difference.
vec4 pixel(ivec2 p)
{
    p += origin;
    vec2 f = grid == COSINES   ? vec2(p) / vec2(2 * size)
             : grid == CENTRED ? vec2(p - size / 2) / vec2(size)
                               : frequency(p, size);
    if (f == vec2(0.0) && mean_gain >= 0.0)
        return real(mean_gain);
    vec2 marked = MARKS == 1 ? marks_gains(f, conjugate(f), grid == COSINES) : vec2(1.0);
    float gain = marked.x * mask_gain(f);
    float other = grid == COSINES ? marked.y * mask_gain(conjugate(f)) : gain;
    return complex(0.5 * symmetric_gain(f) * vec2(gain + other, gain - other));
}
