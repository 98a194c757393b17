// What comes before the arrival is ordered before what follows the wait, and nothing else is.

kernel void exchanged(global int *v, local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)];
    intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
    int own = row[get_local_id(0)];
    intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = own + row[0];
}

kernel void written_late(global int *v, local int *row)
{
    intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: missing-barrier
    intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = row[0];
}

kernel void read_early(global int *v, local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: missing-barrier
    intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = row[0];
    intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
}

kernel void flags_differ(global int *v, local int *row)
{
    row[get_local_id(0)] = v[get_global_id(0)]; // expect: barrier-fence
    intel_work_group_barrier_arrive(CLK_GLOBAL_MEM_FENCE);
    intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = row[0];
}
