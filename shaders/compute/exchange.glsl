// How a work group's invocations trade values between stages.

// A cell is a complex value, or one part of it where the parts take turns.
shared CELL cells[CELLS];

// Where index `i` goes when runs of `run` indices start `pitch` apart. A Stockham stage scatters
// its butterflies this way, and a pitch with some padding keeps them in different banks.
uint cell(Seat seat, uint i, uint run, uint pitch, uint point_stride, uint line_stride)
{
    return (i / run * pitch + i % run) * point_stride + seat.line * line_stride;
}
