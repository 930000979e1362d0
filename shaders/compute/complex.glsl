// Complex arithmetic, and the pass's constants, which the CPU made in double precision.

layout(local_size_x = $THREADS) in;

#define real $REAL
#define complex $COMPLEX
#for TABLE

layout(std430, binding = 3) restrict readonly buffer Table {
#for TWIDDLES
    $PAIR twiddles[$TWIDDLECOUNT]; // Of the stages, two at a time.
#end
#for OTHERS
    complex table[];
#end
};
#end

const complex ZERO = complex(0.0);

complex times(complex a, complex b)
{
    return complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

complex conjugate(complex a)
{
    return complex(a.x, -a.y);
}

// a times -i: a quarter turn in the forward direction.
complex turn(complex a)
{
    return complex(a.y, -a.x);
}

void butterfly2(inout complex x0, inout complex x1)
{
    complex sum = x0 + x1;
    x1 = x0 - x1;
    x0 = sum;
}

// Where a thread loads or stores: its coordinates (batch, z, y, x), those of the line that is paired
// with its own, and whether either may lie past the array's end. Each access adds constants to them.
struct Place {
    uvec4 at, partner;
    bool edge;
};
#for EXCHANGES

shared $CELL cells[$CELLS];

void synchronise()
{
#ifdef GL_ES
    memoryBarrierShared();
#endif
    barrier();
}
#end
#for HEADS

shared complex heads[$HEADCOUNT]; // The points that Rader's convolutions leave out.
#end
#for SLICED

layout(location = 0) uniform uvec4 slice[2]; // As tf_slice.
#end
#for ROOTS

// Root of unity number k. A long circle has two tables, each about its square root long: `tables`
// holds their offsets, and the bits of k that index the second.
complex root(uint k, uvec3 tables)
{
    complex rough = table[tables.x + (k >> tables.z)];
    return tables.z == 0u ? rough : times(rough, table[tables.y + (k & ((1u << tables.z) - 1u))]);
}
#end
