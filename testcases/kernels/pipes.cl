/* Pipes: their packets are safe, but the memory that a packet comes from or goes to is not. */
// options: -cl-std=CL2.0

kernel void consume(read_only pipe int2 in, global int2 *out)
{
    reserve_id_t ticket = reserve_read_pipe(in, 1);
    if (is_valid_reserve_id(ticket) && get_pipe_num_packets(in) <= get_pipe_max_packets(in)) {
        read_pipe(in, ticket, 0, &out[get_global_id(0)]);
        commit_read_pipe(in, ticket);
    }
}

kernel void packets_land_in_one_place(read_only pipe int2 in, global int *out)
{
    read_pipe(in, (global int2 *)(out + get_global_id(0))); // expect: write-collision
}

kernel void packets_differ(read_only pipe int in, global int *out)
{
    int packet;
    if (read_pipe(in, &packet) == 0)
        out[get_global_id(0) / 2] = packet; // expect: write-collision
}

kernel void produce(write_only pipe float out, global const float *v, local float *row)
{
    size_t me = get_local_id(0);
    row[me] = v[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    reserve_id_t ticket = work_group_reserve_write_pipe(out, get_local_size(0));
    if (is_valid_reserve_id(ticket)) {
        write_pipe(out, ticket, me, &row[me ^ 1]);
        work_group_commit_write_pipe(out, ticket);
    }
}

kernel void sends_a_neighbours_element(write_only pipe float out, global const float *v, local float *row)
{
    size_t me = get_local_id(0);
    row[me] = v[get_global_id(0)]; // expect: missing-barrier
    write_pipe(out, &row[me ^ 1]);
}

kernel void one_item_commits_for_the_group(write_only pipe int out)
{
    int me = get_local_id(0);
    reserve_id_t ticket = work_group_reserve_write_pipe(out, get_local_size(0));
    write_pipe(out, ticket, me, &me);
    if (me == 0)
        work_group_commit_write_pipe(out, ticket); // expect: barrier-divergence
}
