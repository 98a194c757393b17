/* Buffer contents are unknown: an index from them is trusted unless collisions are expected. */
kernel void scatter(global const int *to, global const float *in, global float *out)
{
    out[to[get_global_id(0)]] += in[get_global_id(0)];
}

kernel void count_labels(global const int *label, global int *count)
{
    count[label[get_global_id(0)]]++; // expect: warning write-collision
}

kernel void add_into_bins(global const float *x, global float *bin)
{
    float value = x[get_global_id(0)];
    bin[(int)(value * 10)] += value; // expect: warning write-collision
}

kernel void bins_of_its_own(global const int *label, global int *count)
{
    global int *own = count + 16 * get_global_id(0);
    for (int b = 0; b < 16; b++)
        own[b] = 0;
    own[label[get_global_id(0)]]++;
}

kernel void gather_in_place(global const int *from, global float *v)
{
    v[get_global_id(0)] = v[from[get_global_id(0)]]; // expect: warning neighbor-write
}

kernel void rows_by_start_and_length(global const int *start, global const int *length, global float *v)
{
    size_t row = get_global_id(0);
    for (int k = 0; k < length[row]; k++)
        v[start[row] + k] /= 2;
}

kernel void base_from_a_buffer(global const int *base, global float *v)
{
    size_t at = base[0] + get_global_id(0);
    v[at] = v[at + 1]; // expect: neighbor-write
}

typedef struct {
    int width, height;
} Size;

kernel void sizes_from_a_buffer(constant Size *size, global float *image)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < size->width && y < size->height)
        image[y * size->width + x] *= 2;
}

kernel void only_one_key_matches(global const int *key, int wanted, global int *where)
{
    if (key[get_global_id(0)] == wanted)
        *where = get_global_id(0);
}

kernel void many_values_are_large(global const float *v, global int *where)
{
    if (v[get_global_id(0)] > 0.25f)
        *where = get_global_id(0); // expect: write-collision
}

kernel void all_raise_one_flag(global const float *v, global int *flag)
{
    if (v[get_global_id(0)] > 0.25f)
        *flag = 1;
}

kernel void behind_a_hash_that_never_matches(global const uint *seed, global uint *v)
{
    size_t i = get_global_id(0);
    if (rotate(seed[i] * 2654435761u, 13u) + 77u == 0x12345678u)
        v[i] = v[i + 1]; // expect: warning neighbor-write
}

kernel void follows_a_list(global const int *next, global int *length)
{
    int steps = 0;
    for (int at = get_global_id(0); at >= 0; at = next[at])
        steps++;
    if (steps > 1)
        length[get_global_id(0)] = steps;
}

kernel void pushes_to_neighbours(global const int *first, global const int *neighbour, global const float *flow, global float *level)
{
    size_t node = get_global_id(0);
    for (int e = first[node]; e < first[node + 1]; e++)
        level[neighbour[e]] += flow[e]; // expect: warning write-collision
}

kernel void counts_by_column(global const uchar *picture, global int *counts, int w)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < w)
        counts[picture[y * w + x] * w + x]++; // expect: warning write-collision
}

/* The host keeps each length within the array. */
kernel void rest_after_whole_blocks(global const uint *length, global uint *out)
{
    uint words[4] = {1, 2, 3, 4}, at = 0;
    size_t i = get_global_id(0);
    for (uint done = 0; done < length[i]; done += 2)
        at += 2;
    out[i] = words[at];
}
