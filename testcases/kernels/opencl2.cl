/* OpenCL 2.0 and 3.0, with no -cl-std: generic pointers, program-scope variables, ordered atomics,
 * collectives and read-write images. */
void bump(int *p) { *p += 1; } // expect: write-collision

kernel void generic_pointer_to_shared(global int *v) { bump(v + get_global_id(0) / 2); }

int sum_two(int *p) { return p[0] + p[1]; }

kernel void generic_pointer_to_private(global int *v)
{
    int pair[2] = {v[get_global_id(0)], 1};
    v[get_global_id(0)] = sum_two(pair);
}

global int calls;

kernel void program_scope_variable(void)
{
    calls += get_global_id(0); // expect: write-collision
}

#define PUBLISH(store_order, load_order, scope)                                                    \
    if (get_global_id(0) == 0) {                                                                   \
        *message = out[0];                                                                         \
        atomic_store_explicit(ready, 1, store_order, scope);                                       \
    } else if (atomic_load_explicit(ready, load_order, scope) == 1) {                              \
        out[get_global_id(0)] = *message;                                                          \
    }

kernel void release_and_acquire(global int *message, global atomic_int *ready, global int *out)
{
    PUBLISH(memory_order_release, memory_order_acquire, memory_scope_device)
}

kernel void relaxed_orders_nothing(global int *message, global atomic_int *ready, global int *out)
{
    if (get_global_id(0) == 0) {
        *message = out[0]; // expect: neighbor-write
        atomic_store_explicit(ready, 1, memory_order_relaxed, memory_scope_device);
    } else if (atomic_load_explicit(ready, memory_order_acquire, memory_scope_device) == 1) {
        out[get_global_id(0)] = *message;
    }
}

// clvet: launch groups=1
kernel void group_scope_in_one_group(global int *message, global atomic_int *ready, global int *out)
{
    PUBLISH(memory_order_release, memory_order_acquire, memory_scope_work_group)
}

kernel void group_scope_across_groups(global atomic_int *count)
{
    atomic_fetch_add_explicit(count, get_global_id(0), memory_order_relaxed, memory_scope_work_group); // expect: write-collision
}

kernel void last_group_adds_up(global int *partial, global atomic_uint *done, global int *total)
{
    if (get_local_id(0) != 0)
        return;
    partial[get_group_id(0)] = get_global_id(0);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    if (atomic_fetch_add_explicit(done, 1, memory_order_relaxed) + 1 < get_num_groups(0))
        return;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
    for (size_t g = 0; g < get_num_groups(0); g++)
        *total += partial[g];
}

kernel void under_a_lock(global atomic_flag *lock, global int *total)
{
    while (atomic_flag_test_and_set(lock))
        continue;
    *total += get_global_id(0);
    atomic_flag_clear(lock);
}

kernel void first_item_waits_for_the_last(global int *out)
{
    local atomic_int ready;
    local int message;
    if (get_local_id(0) == 0)
        atomic_init(&ready, 0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == get_local_size(0) - 1) {
        message = get_global_id(0);
        atomic_store(&ready, 1);
    }
    while (!atomic_load(&ready))
        continue;
    out[get_global_id(0)] = message;
}

kernel void scan_gives_distinct_places(global int *out)
{
    size_t base = work_group_broadcast(get_global_id(0), 0);
    out[base + work_group_scan_exclusive_add(1)] = get_global_id(0);
}

kernel void reduction_gives_one_place(global int *out)
{
    out[work_group_reduce_max((int)get_global_id(0))] = get_global_id(0); // expect: write-collision
}

kernel void collective_in_a_branch(global int *out)
{
    if (get_local_id(0) > 2)
        out[get_global_id(0)] = work_group_any(1); // expect: barrier-divergence
}

kernel void sub_group_barrier_is_enough(global int *v, local int *row)
{
    size_t me = get_local_id(0);
    row[me] = v[get_global_id(0)];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = row[me - get_sub_group_local_id()];
}

// clvet: launch local-size=64 sub-group-size=16
kernel void sub_group_barrier_is_not_enough(global int *v, local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: missing-barrier
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = row[0];
}

kernel void sub_group_sums_lack_a_barrier(global int *v, local int *part)
{
    int sum = sub_group_reduce_add(v[get_global_id(0)]);
    if (get_sub_group_local_id() == 0)
        part[get_sub_group_id()] = sum; // expect: missing-barrier
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = 0; s < get_num_sub_groups(); s++)
        v[get_global_id(0)] += part[s];
}

kernel void whole_sub_groups_leave(global int *v)
{
    if (get_sub_group_id() % 2)
        return;
    v[get_global_id(0)] = sub_group_broadcast(v[get_global_id(0)], 0);
}

kernel void shuffled_ids_stay_distinct(global int *v)
{
    v[sub_group_shuffle_xor((uint)get_global_id(0), 1)] += 1;
}

kernel void image_in_place(read_write image2d_t image)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(image, at, read_imagef(image, at + (int2)(1, 0))); // expect: neighbor-write
}

kernel void launches_a_kernel(global int *v)
{
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ v[0] = 1; }); // expect: warning analysis-incomplete
}
