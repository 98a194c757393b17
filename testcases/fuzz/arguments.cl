// An argument of each kind, for the facts and the launches that are fuzzed to name.
typedef struct {
    short dims[2];
    double scale;
} Shape;

kernel void k(global int *p, constant int *q, local int *l, int n, ulong m, float x, char2 v,
              Shape s)
{
    p[get_global_id(0)] = q[n] + l[m];
}
