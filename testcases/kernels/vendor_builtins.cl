// Builtins of extensions that clang does not declare, and syntax that only vendors accept.

// A stand-in of the file's own takes no harm from its neighbours' declarations.
uint amd_bytealign(uint high, uint low, uint bytes)
{
    return low >> 8 * bytes | high;
}

kernel void arithmetic(global uint *v, global uchar4 *packed)
{
    uint i = get_global_id(0);
    v[i] = amd_bitalign(v[i], i, 3u) + amd_bytealign(i, i, 1) + amd_bfe((int)i, 1u, 2u) +
           arm_dot_acc(packed[i], packed[i], i) + arm_get_core_id() + qcom_dot8_acc(i, i, 0) +
           qcom_sub_group_shuffle_xor(i, 1, CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM, i) +
           __builtin_amdgcn_perm(i, i, 7) + popcnt(i) + intel_convert_bfloat16_as_ushort(1.0f) +
           intel_sub_group_i8_i8_matrix_mad_k32((int)i, (int8)0, 0);
}

kernel void float_atomic(global float *sum)
{
    __builtin_amdgcn_global_atomic_fadd_f32(sum, get_global_id(0));
}

typedef struct {
    uint low : 4, high : 28;
} Fields;

kernel void loose_syntax(global Fields *v, size_t steps)
{
    register uint i = get_global_id(0);
    half scale = 2;
#pragma unroll
    v[i].low = scale;
#pragma unroll steps
    for (uint s = 0; s < steps; s++)
        v[i].high++;
}

kernel void voted_place(global int *v)
{
    if (get_local_id(0) < 4)
        v[get_global_id(0)] = work_group_reduce_xor(1); // expect: barrier-divergence
}

// clvet: launch local-size=32 sub-group-size=16
kernel void local_blocks(global uint *v, local uint *tile)
{
    intel_sub_group_block_write(tile + 16 * get_sub_group_id(), 1u); // expect: missing-barrier
    v[get_global_id(0)] = intel_sub_group_block_read(tile);
}

// clvet: launch local-size=32 sub-group-size=16
kernel void local_blocks_in_turn(global ushort2 *v, local ushort *tile)
{
    intel_sub_group_block_write_us2(tile + 32 * get_sub_group_id(), (ushort2)1);
    barrier(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = intel_sub_group_block_read_us2(tile);
}

// clvet: launch local-size=16
kernel void rows_awaited(global const short *in, global short *out)
{
    local short tile[4][8];
    event_t copied = async_work_group_copy_2D2D(tile, 0, in, 3, 2, 4, 4, 100, 8, 0);
    tile[get_local_id(0) / 4][4 + get_local_id(0) % 4] = 0; // between the rows
    wait_group_events(1, &copied);
    out[get_global_id(0)] = tile[3][3];
}

// clvet: launch local-size=16
kernel void planes_read_early(global const short *in, global short *out)
{
    local short tile[2][4][8];
    event_t copied = async_work_group_copy_3D3D(tile, 0, in, 0, 2, 4, 4, 2, 9, 90, 8, 32, 0); // expect: async-copy
    out[get_global_id(0)] = tile[1][3][3];
    wait_group_events(1, &copied);
}
