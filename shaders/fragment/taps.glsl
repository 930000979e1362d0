// The two sparse steps that make a cosine or sine transform out of a complex one: see math/cosine.h.
// A table holds each sum's terms, as a complex weight and an index along the axis. Two real values,
// one from each lane, travel as a vec2.
//
// RESULT_TAPS  Terms in a result of the axis that was just transformed, in the first table.
// INPUT_TAPS   Terms in a value of the axis that comes next, in the second table.

uniform ivec4 result_axis, input_axis; // 1 in that axis's coordinate, and 0 in the others.

// A float cannot hold every index, so a tap has it in two parts.
int tap_index(vec4 tap)
{
    return (int(tap.z) << 16) + int(tap.w);
}

#if RESULT_TAPS
// Result k of the line through `at`.
vec2 tapped_result(ivec4 at, int k)
{
    int spacing = inner_product(result_axis, source_stride);
    int line = inner_product(at, source_stride * (1 - result_axis));
    vec2 sum = vec2(0.0);
    for (int term = 0; term < RESULT_TAPS; term++) {
        vec4 tap = first_entry(k * RESULT_TAPS + term);
        sum += times(fetch(address_of(line + tap_index(tap) * spacing)), tap.xy).xz;
    }
    return sum;
}
#endif

#if INPUT_TAPS
vec4 value_at(ivec4 at)
{
    int j = inner_product(at, input_axis);
    vec4 sum = vec4(0.0);
    for (int term = 0; term < INPUT_TAPS; term++) {
        vec4 tap = second_entry(j * INPUT_TAPS + term);
        ivec4 from = at + input_axis * (tap_index(tap) - j);
#if RESULT_TAPS
        // All of a fragment's inputs share k. Written so, its taps are fetched only once.
        int k = inner_product(coordinates(fragment_index()), result_axis);
        sum += tapped_result(from, k).xxyy * tap.xyxy;
#else
        sum += operand_value(from).xxzz * tap.xyxy;
#endif
    }
    return sum;
}
#endif
