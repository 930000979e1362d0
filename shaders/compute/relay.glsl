// Two passes in one dispatch. The data falls into BLOCKS that neither pass mixes, and the second
// pass takes each block soon after the first, while it is still in the cache.
//
// Groups draw their work by ticket. A group waits only for lower tickets, whose groups are running
// already, so the order in which the driver starts groups cannot make them wait for ever.

// Every count is back at zero when the dispatch ends.
layout(std430, binding = PROGRESS_BINDING) coherent buffer Progress { uint counts[]; };
#define TICKETS counts[0]
#define ARRIVALS(block) counts[((block) + 1u) * COUNT_PITCH]

#define BLOCK_GROUPS (FIRST_GROUPS + SECOND_GROUPS)

struct Turn {
    bool second;
    uint group; // Among its pass's.
};

// The first pass does LEAD blocks alone. Then the two take a block each in turn.
Turn find_turn(uint ticket)
{
    uint late = ticket - LEAD * FIRST_GROUPS;
    uint block = late / BLOCK_GROUPS, place = late % BLOCK_GROUPS;
    Turn turn = Turn(false, (block + LEAD) * FIRST_GROUPS + place - SECOND_GROUPS);
    if (ticket < LEAD * FIRST_GROUPS)
        turn = Turn(false, ticket);
    else if (block >= BLOCKS - LEAD)
        turn = Turn(true, ticket - BLOCKS * FIRST_GROUPS);
    else if (place < SECOND_GROUPS)
        turn = Turn(true, block * SECOND_GROUPS + place);
    return turn;
}

uint arrivals(Turn turn)
{
    return turn.second ? atomicOr(ARRIVALS(turn.group / SECOND_GROUPS), 0u) : FIRST_GROUPS;
}

// Draws a ticket, and waits until its input is written. The ticket is usually near the group's own
// number, so a look at that one's block, made at the same time, mostly saves a second wait.
uint wait_for_ticket()
{
    Turn likely = find_turn(gl_WorkGroupID.x);
    uint arrived = arrivals(likely), ticket = atomicAdd(TICKETS, 1u);
    if (ticket == BLOCKS * BLOCK_GROUPS - 1u)
        atomicExchange(TICKETS, 0u);

    Turn turn = find_turn(ticket);
    if (!likely.second || likely.group / SECOND_GROUPS != turn.group / SECOND_GROUPS)
        arrived = 0u;
    while (arrived < FIRST_GROUPS)
        arrived = arrivals(turn);
    return ticket;
}

shared uint group_ticket;

// The array between the passes is `coherent`, so no multiprocessor keeps a stale copy of it.
void main()
{
    bool leader = gl_LocalInvocationIndex == 0u;
    if (leader)
        group_ticket = wait_for_ticket();
    barrier();
    Turn turn = find_turn(group_ticket);
    if (turn.second) {
        uint block = turn.group / SECOND_GROUPS;
        second_run_pass(turn.group);
        if (leader && atomicAdd(ARRIVALS(block), 1u) == BLOCK_GROUPS - 1u)
            atomicExchange(ARRIVALS(block), 0u);
    } else {
        run_pass(turn.group);
        // On the GPUs that get relays, one invocation's fence also covers the writes that a barrier
        // has put before it.
        barrier();
        if (leader) {
            memoryBarrierBuffer();
            atomicAdd(ARRIVALS(turn.group / FIRST_GROUPS), 1u);
        }
    }
}
