/* Ballots, clusters, block accesses, and calls that only part of a sub-group makes. */
// options: --sub-group-size 16 --local-size 32

kernel void compaction(global int *out)
{
    bool keeps = get_local_id(0) % 3 == 0;
    uint4 votes = sub_group_ballot(keeps);
    size_t base = get_global_id(0) - get_sub_group_local_id();
    if (keeps)
        out[base + sub_group_ballot_exclusive_scan(votes)] = get_global_id(0);
    else
        out[base + sub_group_ballot_bit_count(votes) + sub_group_ballot_exclusive_scan(~votes)] = 0;
}

kernel void compaction_without_its_test(global int *out)
{
    uint4 votes = sub_group_ballot(get_local_id(0) % 3 == 0);
    size_t base = get_global_id(0) - get_sub_group_local_id();
    out[base + sub_group_ballot_inclusive_scan(votes)] = get_global_id(0); // expect: write-collision
}

kernel void rank_from_a_mask(global int *out)
{
    uint rank = popcount(sub_group_ballot(1).x & get_sub_group_lt_mask().x);
    out[get_global_id(0) - get_sub_group_local_id() + rank] += 1;
}

kernel void one_leader_by_mask(global int *out)
{
    if (get_sub_group_eq_mask().x & 1)
        out[get_global_id(0) / 16] += 1;
}

kernel void two_leaders(global int *out)
{
    uint4 votes = sub_group_ballot(get_local_id(0) % 3 == 0);
    uint me = get_sub_group_local_id();
    if (me == sub_group_ballot_find_lsb(votes) || me == sub_group_ballot_find_msb(votes))
        out[get_global_id(0) / 16] += 1; // expect: write-collision
}

kernel void one_leader_by_vote(global int *out)
{
    if (sub_group_inverse_ballot((uint4)(4, 0, 0, 0)))
        out[get_global_id(0) / 16] += 1;
}

kernel void a_cluster_agrees(global const int *v, global int *sums)
{
    sums[get_global_id(0) / 4] = sub_group_clustered_reduce_add(v[get_global_id(0)], 4);
}

kernel void two_clusters_do_not(global const int *v, global int *sums)
{
    sums[get_global_id(0) / 8] = sub_group_clustered_reduce_add(v[get_global_id(0)], 4); // expect: write-collision
}

kernel void rotation_stays_in_its_cluster(global int *v)
{
    uint i = get_global_id(0);
    v[i / 4 * 4 + (sub_group_clustered_rotate(i, -1, 4) - i / 4 * 4 + 1) % 4] = v[i] + 1;
}

kernel void ids_are_never_all_equal(global int *v)
{
    if (sub_group_non_uniform_all_equal((uint)get_local_id(0)))
        v[0] += 1;
    v[get_global_id(0) + 1] = 0;
}

kernel void group_ids_always_are(global int *v)
{
    if (sub_group_non_uniform_all_equal((uint)get_group_id(0)))
        v[0] += 1; // expect: write-collision
}

kernel void meets_again_on_the_next_trip(global int *counts, global int *sums)
{
    size_t i = get_global_id(0);
    for (int trip = 0; trip < 3; trip++) {
        if (sub_group_elect())
            counts[i / 16] += 1;
        if (i % 2)
            sums[i] += sub_group_non_uniform_reduce_add(trip);
    }
}

int sum_of_active(int x) { return sub_group_non_uniform_reduce_add(x); }

kernel void meets_again_after_a_call(global int *counts, global int *sums)
{
    size_t i = get_global_id(0);
    if (i % 2)
        sums[i] = sum_of_active(1);
    if (sub_group_elect())
        counts[i / 16] += 1;
}

kernel void each_side_elects(global int *counts)
{
    size_t i = get_global_id(0);
    if (i % 2) {
        if (sub_group_elect())
            counts[i / 16] = 1; // expect: missing-barrier
    } else if (sub_group_elect()) {
        counts[i / 16] = 2;
    }
}

kernel void blocks_apart(global uint *v)
{
    global uint *own = v + get_global_id(0) / 16 * 32;
    intel_sub_group_block_write2(own, intel_sub_group_block_read2(own) + 1);
}

kernel void blocks_overlap(global const uint *in, global uint *out)
{
    size_t base = get_global_id(0) / 16 * 16;
    intel_sub_group_block_write2(out + base, intel_sub_group_block_read2(in + 2 * base)); // expect: neighbor-write
}

kernel void part_of_a_sub_group_reads_a_block(global const uint *in, global uint *out)
{
    if (get_sub_group_local_id() < 8)
        out[get_global_id(0)] = intel_sub_group_block_read(in); // expect: barrier-divergence
}

kernel void image_block_differs_by_item(read_only image2d_t in, global uint *out)
{
    out[get_global_id(0) / 16] = intel_sub_group_block_read(in, (int2)(0, 0)); // expect: write-collision
}

kernel void image_blocks_apart(write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0) / 16 * 64, 2 * get_global_id(1));
    intel_sub_group_block_write2(out, at, (uint2)(at.x, at.y));
}

kernel void image_blocks_count_bytes(write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0) / 16 * 16, get_global_id(1));
    intel_sub_group_block_write(out, at, (uint)get_global_id(0)); // expect: write-collision
}

kernel void broadcast_from_different_items(global int *v)
{
    size_t i = get_global_id(0);
    v[i] = sub_group_broadcast(v[i], get_sub_group_local_id() ^ 1); // expect: barrier-divergence
}

kernel void shuffle_from_different_items(global int *v)
{
    size_t i = get_global_id(0);
    v[i] = sub_group_shuffle(v[i], get_sub_group_local_id() ^ 1) + sub_group_broadcast(v[i], get_sub_group_id());
}
