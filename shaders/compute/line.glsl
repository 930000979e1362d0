// Which line of the data an invocation works on. Lines are numbered in a mixed radix, with a digit
// for the batch, for each other axis, and for each other factor of the axis being transformed.

#if SLICED
layout(location = 0) uniform uvec4 slice[3];
#endif
#define FIRST_LINE slice[0].x // This dispatch's lines are FIRST_LINE to END_LINE - 1.
#define END_LINE slice[0].y
#define CHANNEL slice[0].z    // The array of each output texel that this dispatch writes.
#define STRIP_LINE slice[0].w // The first line in the strips.
#define ORIGINS slice[1]      // Where each port's array starts, counted from its binding.

void take_digits(inout Line found, uint rest, uint member);

void find_line(uint member, uint number)
{
    Line found = Line(number, !RAGGED || number < END_LINE, uvec4(0u), uvec4(0u), uvec2(0u));
    take_digits(found, number, member);
    line[member] = found;
}

// Neighbouring invocations take neighbours in memory: either along one line, or across the lines.
Seat take_seat(bool across)
{
    uint index = gl_LocalInvocationID.x;
    if (GROUP_LINES == 1u)
        across = true;
    return across ? Seat(index % GROUP_LINES, index / GROUP_LINES)
                  : Seat(index / LINE_THREADS, index % LINE_THREADS);
}

uint line_number(uint group, Seat seat)
{
    return FIRST_LINE + group * GROUP_LINES + seat.line;
}
