// Reads of local memory after a barrier, with and without a write that can still meet them.

int peek(local int *tile, int at)
{
    return tile[at % 64];
}

void poke(local int *tile, int at)
{
    tile[at] = at * at; // expect: missing-barrier
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void only_reads(global int *out)
{
    local int tile[64];
    const int me = get_local_id(0);
    poke(tile, me);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[(me + 1) % 64];
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void other_branch_writes(global int *out)
{
    local int tile[64];
    const int me = get_local_id(0);
    tile[me] = me;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 32)
        out[get_global_id(0)] = tile[me + 32];
    else
        tile[me] = -me; // expect: missing-barrier
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void callee_writes(global int *out)
{
    local int tile[64];
    const int me = get_local_id(0);
    tile[me] = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[(me + 1) % 64];
    poke(tile, me);
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void callee_reads_twice(global int *out)
{
    local int tile[64];
    const int me = get_local_id(0);
    tile[me] = me; // expect: missing-barrier
    const int early = peek(tile, me + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = early + peek(tile, me + 2);
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void barrier_on_one_way(global int *out)
{
    local int tile[64];
    const int me = get_local_id(0);
    tile[me] = me; // expect: missing-barrier
    if (get_group_id(0) == 0)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[(me + 1) % 64];
}
