// Where an invocation is: in its work group, and in the data.

struct Seat {
    uint line;   // Within the group.
    uint thread; // Within the line.
};

// An axis that is cut into factors has two orders, for time and for frequency.
struct Line {
    uint number;
    bool live;          // False in the padding of the last group, or of a digit.
    uvec4 time_at;      // Its batch and axis coordinates, with zero for the axis being transformed.
    uvec4 frequency_at;
    uvec2 first;        // Where it starts along that axis, in each order.
};

// The second is the partner, when two real lines travel as one complex line.
Line line[2];

// Takes the next digit off `rest`. It has `slots` values, which stand for every `scale`-th index
// below `count`, starting from `shift`. The other arguments are the index's weights in the line's
// fields.
void take_digit(inout Line found, inout uint rest, uint slots, uint count, uint scale, uint shift,
                uvec4 time_at, uvec4 frequency_at, uvec2 first)
{
    uint index = rest % slots * scale + shift;
    rest /= slots;
    found.live = found.live && (slots * scale == count || index < count);
    found.time_at += index * time_at;
    found.frequency_at += index * frequency_at;
    found.first += index * first;
}
