/* Missing barriers and fences within a group, and the near-misses that need none. */
#define FENCE barrier(CLK_LOCAL_MEM_FENCE)

int share_first(local int *slot, int mine)
{
    if (get_local_id(0) == 0)
        *slot = mine; // expect: missing-barrier
    FENCE;
    return *slot;
}

kernel void helper_called_twice(global int *v)
{
    local int slot;
    size_t i = get_global_id(0);
    v[i] = share_first(&slot, v[i]) + share_first(&slot, -v[i]);
}

kernel void helper_called_once(global int *v)
{
    local int slot;
    v[get_global_id(0)] = share_first(&slot, v[get_global_id(0)]);
}

kernel void tiles_reloaded_too_early(global const int *a, global const int *b, global int *out, int n)
{
    local int left[32], right[32];
    int me = get_local_id(0), sum = 0;
    for (int base = 0; base < n; base += 32) {
        left[me] = a[base + me]; // expect: loop-missing-barrier
        right[me] = b[base + me];
        FENCE;
        for (int k = 0; k < 32; k++)
            sum += left[k] * right[31 - k];
    }
    out[get_global_id(0)] = sum;
}

kernel void two_buffers_need_one_barrier(global int *v, int steps)
{
    local int ring[2][32];
    int me = get_local_id(0), x = v[get_global_id(0)];
    for (int s = 0; s < steps; s++) {
        ring[s & 1][me] = x;
        FENCE;
        x += ring[s & 1][31 - me];
    }
    v[get_global_id(0)] = x;
}

kernel void fault_needs_a_large_group(global int *v)
{
    local int part[256];
    int me = get_local_id(0);
    part[me] = v[get_global_id(0)]; // expect: missing-barrier
    if (me < 128)
        v[get_global_id(0)] = part[me + 128];
}

kernel void writes_on_different_trips(global int *v, local int *ring)
{
    int me = get_local_id(0), size = get_local_size(0);
    for (int s = 0; s < 3; s++)
        ring[(me + s) % size] = v[get_global_id(0)]; // expect: loop-missing-barrier
}

kernel void fences_the_wrong_memory(global int *v, local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: barrier-fence
    barrier(CLK_GLOBAL_MEM_FENCE);
    v[get_global_id(0)] = row[0];
}

kernel void a_memory_fence_is_no_barrier(global int *v, local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: missing-barrier
    mem_fence(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = row[0];
}

kernel void own_element_needs_nothing(global int *v, local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)];
    v[get_global_id(0)] = row[get_local_id(0)] * 2;
}

kernel void group_narrower_than_sixteen(global int *v)
{
    local int row[8];
    row[get_local_id(0)] = v[get_global_id(0)];
    FENCE;
    v[get_global_id(0)] = row[7 - get_local_id(0)];
}

kernel void one_row_for_each_group(global float *m, local float *row, int pitch)
{
    size_t at = get_global_id(1) * pitch + get_global_id(0);
    row[get_local_id(0)] = m[at];
    FENCE;
    m[at] -= row[0];
}

kernel void in_lock_step(global int *v, volatile local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: lockstep-assumption
    v[get_global_id(0)] = row[get_local_id(0) ^ 7];
}

// clvet: launch lockstep=8
kernel void in_stated_lock_step(global int *v, volatile local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)];
    v[get_global_id(0)] = row[get_local_id(0) ^ 7];
}

// clvet: launch lockstep=4
kernel void in_too_narrow_lock_step(global int *v, volatile local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: lockstep-assumption
    v[get_global_id(0)] = row[get_local_id(0) ^ 7];
}

kernel void volatile_but_too_far_apart(global int *v, volatile local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: missing-barrier
    v[get_global_id(0)] = row[(get_local_id(0) + 100) % 256];
}

/* With n half the group's size nothing races, but that is no launch to go by. */
kernel void sum_gathered_in_a_loop(global const int *in, global int *out, local int *part, uint n)
{
    uint me = get_local_id(0);
    part[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        part[me] += in[i]; // expect: missing-barrier
    for (uint gap = get_local_size(0) / 2; gap; gap /= 2) {
        if (me < gap)
            part[me] += part[me + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        out[get_group_id(0)] = part[0];
}
