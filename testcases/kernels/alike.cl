// What a group does together, it must do with the same arguments.
// options: -cl-std=CL2.0

kernel void fence_by_parity(global int *v)
{
    v[get_global_id(0)] = 0;
    barrier(1 + get_local_id(0) % 2); // expect: barrier-divergence
}

kernel void scope_of_leader(global int *v)
{
    memory_scope scope = get_local_id(0) == 0 ? memory_scope_device : memory_scope_work_group;
    v[get_global_id(0)] = 0;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, scope); // expect: barrier-divergence
}

kernel void fence_by_group(global int *v)
{
    v[get_global_id(0)] = 0;
    barrier(1 + get_group_id(0) % 2);
}

kernel void block_at_own_place(global uint *v)
{
    intel_sub_group_block_write(v + get_global_id(0) * 64, 1u); // expect: barrier-divergence
}

kernel void image_block_at_own_place(read_only image2d_t image, global uint *v)
{
    int2 at = (int2)(0, get_local_id(0));
    v[get_global_id(0)] = intel_sub_group_block_read(image, at); // expect: barrier-divergence
}

// clvet: launch local-size=40 sub-group-size=16
kernel void block_of_ragged_group(global const uint *in, global uint *v)
{
    v[get_global_id(0)] = intel_sub_group_block_read(in); // expect: barrier-divergence
}

// clvet: launch local-size=48 sub-group-size=16
kernel void block_of_full_group(global const uint *in, global uint *v)
{
    v[get_global_id(0)] = intel_sub_group_block_read(in + 16 * get_sub_group_id());
}

kernel void chain_for_some(global const float *in, global float *out)
{
    local float row[32];
    event_t first = async_work_group_copy(row, in, 16, 0), chain = 0;
    if (get_local_id(0) % 2 == 0)
        chain = first;
    chain = async_work_group_copy(row + 16, in + 64, 16, chain); // expect: async-copy
    wait_group_events(1, &chain);
    out[get_global_id(0)] = row[0];
}
