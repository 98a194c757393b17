/* Asynchronous copies and their events. */
kernel void waits_for_the_other_copy(global const int *a, global const int *b, global int *out)
{
    local int x[16], y[16];
    event_t first = async_work_group_copy(x, a, 16, 0);
    event_t second = async_work_group_copy(y, b, 16, 0); // expect: async-copy
    wait_group_events(1, &first);
    out[get_global_id(0)] = x[0] + y[0];
    wait_group_events(1, &second);
}

kernel void one_event_for_two_copies(global const int4 *a, global const int4 *b, global int4 *out)
{
    local int4 x[16], y[16];
    event_t both = async_work_group_copy(x, a, 16, 0);
    async_work_group_strided_copy(y, b, 16, 3, both);
    wait_group_events(1, &both);
    out[get_global_id(0)] = x[15] + y[15];
}

kernel void a_barrier_is_no_wait(global const int *a, global int *out)
{
    local int x[16];
    async_work_group_copy(x, a, 16, 0); // expect: async-copy
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void source_not_yet_written(global int *out, local int *row)
{
    size_t size = get_local_size(0);
    row[get_local_id(0)] = get_global_id(0); // expect: async-copy
    event_t done = async_work_group_copy(out + get_group_id(0) * size, row, size, 0);
    wait_group_events(1, &done);
}

kernel void source_written_and_fenced(global int *out, local int *row)
{
    size_t size = get_local_size(0);
    row[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_copy(out + get_group_id(0) * size, row, size, 0);
    wait_group_events(1, &done);
}

kernel void each_item_asks_for_its_own(global const int *a, local int *row)
{
    event_t done = async_work_group_copy(row, a + get_global_id(0), 1, 0); // expect: async-copy
    wait_group_events(1, &done);
}

kernel void only_the_first_item_copies(global const int *a, local int *row)
{
    if (get_local_id(0) == 0) {
        event_t done = async_work_group_copy(row, a, 4, 0); // expect: async-copy
        wait_group_events(1, &done);
    }
}
