// Between them these use every operation of the model. Arguments steer them into each fault.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

typedef struct {
    char tag;
    int items[3];
    float2 weight;
} Record;

constant short table[] = {3, 1, 4, 1, 5};

int elsewhere(int *state, global int *out);

kernel void integers(global int *out, int a, uint b, long c, char d)
{
    const int i = get_global_id(0);
    out[(i + a) * 3 - b / (uint)d + a / d + a % (i - 2) + b % 5] = 1;
    out[((i << a) | (b >> 3) ^ (c >> 2)) & 1023] = i;
    if (i == a || i != d && c < i || b <= i || b < 7u && a <= 9)
        out[min(i, a) + max(b, 2u) + clamp(c, 1L, 9L) + abs(d) + abs_diff(a, i)] = 2;
    out[add_sat(c, c) ^ sub_sat(b, 3u) ^ mad_sat(c, c, c) ^ hadd(c, 5L) ^ rhadd(a, i)] += 1;
    out[mul_hi(c, c) + mad_hi(b, b, b) + rotate(d, d) + clz(c) + ctz(a) + popcount(b)] = 3;
    out[upsample(a, b) + bitselect(a, i, 5) + convert_uchar_sat(c) + convert_int_sat(b)] = 4;
    out[table[a] + (d ? 1 : 2) + mad24(a, i, 1)] = 5;
}

kernel void floats(global float *out, global half *in, float x, double y, long n)
{
    const float v = vload_half(get_global_id(0), in) * x + (float)y - n / x;
    float whole;
    out[(int)mix(v, x, 0.5f) + (uint)smoothstep(x, v, 2.0f) + (long)fma(y, y, y)] = v;
    out[convert_long_sat_rte(pow(v, x)) + (ulong)clamp(y, 0.0, 1e30) + (char)fract(v, &whole)] = 1;
    if (v < x || isnan(sqrt(v)) || (half)v > (half)whole)
        out[ilogb(v) + as_int(x)] = dot((float2)(v, x), vload2(n, out));
}

kernel void memory(global Record *records, global int *global *links, Record r, int n)
{
    local Record shared[4];
    int own[6] = {0};
    const size_t i = get_local_id(0);
    shared[i % 4] = r;
    own[n] = r.items[i] + shared[n & 3].items[n];
    elsewhere(own + n, records->items);
    records[get_group_id(0) + own[1]] = shared[own[2]];
    __builtin_memset(records + 9, n, n);
    __builtin_memcpy((char *)own + i, (global char *)records + n, n);
    vstore3(vload3(n, own), i, records[n].items);
    links[i][own[0]] = 1;
    records[i].weight.y += ((local char *)shared)[n + i];
}

static int step_down(local int *tile, int width, int flags)
{
    if (get_local_id(0) < width)
        tile[get_local_id(0)] += tile[get_local_id(0) + width];
    barrier(flags);
    return width / 2;
}

kernel void control(global int *data, local int *tile, int n, int flags)
{
    if (get_global_linear_id() >= n * get_work_dim())
        return;
    tile[get_local_linear_id()] = data[get_global_id(1) * get_global_size(0) + get_global_id(0)];
    for (int width = get_local_size(0) / 2; width;)
        width = step_down(tile, width, flags);
    for (int k = 0; data[k] > 3; k++)
        switch (tile[k] + flags) {
        case 1:
            continue;
        case 4:
            step_down(tile, k, CLK_LOCAL_MEM_FENCE);
        default:
            data[get_num_groups(k) + get_global_offset(k) + get_enqueued_local_size(n)] = k;
        }
}

kernel void atomics(global atomic_int *flags, volatile global int *data, int n, int order,
                    int scope)
{
    const int group = get_group_id(0);
    data[atomic_inc(data) % 8 + 1] = atomic_min(data + n, group);
    while (group != n && !atomic_load_explicit(flags + n, order, scope))
        ;
    data[9] += 1;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
    atomic_store_explicit(flags + group, 1, order, scope);
    for (int old = data[10]; atomic_cmpxchg(data + 10, old, old + n) != old;)
        old = data[10];
    while (atomic_xchg(data + 11, 1))
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    data[12] = group;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, scope);
    atomic_and(data + 11, n);
}

kernel void groups(global int *out, int n)
{
    volatile local int tile[32];
    const int i = get_sub_group_local_id();
    tile[work_group_scan_exclusive_add(n) + work_group_broadcast(i, n)] = work_group_any(i > n);
    if (get_sub_group_id() < n)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[sub_group_reduce_max(i) + sub_group_shuffle_xor(i, n) + sub_group_shuffle_up(i, n)] =
        tile[i + 1];
    for (int k = i % 3; k < n % 5; k++)
        if ((i + k) % 2 && sub_group_elect())
            out[sub_group_ballot(i).y + sub_group_broadcast_first(i) + get_sub_group_size()] = 1;
    out[sub_group_rotate(i, n) + sub_group_non_uniform_all_equal(i) + get_num_sub_groups()] = 2;
}

kernel void copies(global short4 *data, local short4 *tile, long count, long stride, int waits)
{
    event_t events[2];
    events[0] = async_work_group_copy(tile, data + get_local_id(0) / 16, count, 0);
    events[1] = async_work_group_strided_copy(data, tile + 8, data->x, stride, 0);
    async_work_group_copy(tile + 16, data, 1, events[0]);
    wait_group_events(waits, events);
    data[get_global_id(0)] = tile[get_local_id(0)];
}

kernel void images(read_write image2d_t plane, write_only image3d_t volume, int4 shift)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const int4 pixel = read_imagei(plane, at + shift.xy) + get_image_channel_order(plane);
    write_imagei(plane, at % get_image_width(plane), pixel);
    write_imagei(volume, shuffle(shift, as_uint4(pixel)), pixel);
}
