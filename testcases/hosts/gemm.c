/* Multiplies two square matrices, whose side is the argument, with CLBlast. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* CLBlast would pick these by the device's name. They are its defaults for Intel's processors. */
static bool pin_tuning(cl_device_id device)
{
    const char *routine[] = {"XGEMM_MIN_INDIRECT_SIZE"};
    const char *names[] = {"KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD",
                           "PADA", "PADB",   "VWMD",   "VWND",   "WGD"};
    const size_t values[] = {2, 8, 8, 8, 8, 1, 1, 4, 4, 32};
    return CLBlastOverrideParameters(device, "GemmRoutine", CLBlastPrecisionSingle, 1, routine,
                                     &(const size_t){768}) == CLBlastSuccess &&
           CLBlastOverrideParameters(device, "XgemmDirect", CLBlastPrecisionSingle,
                                     sizeof values / sizeof *values, names,
                                     values) == CLBlastSuccess;
}

int main(int argc, char **argv)
{
    const size_t side = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    if (!pin_tuning(device))
        return EXIT_FAILURE;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const size_t bytes = side * side * sizeof(float);
    cl_mem matrices[3];
    for (int i = 0; i < 3; i++) {
        matrices[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
        clEnqueueFillBuffer(queue, matrices[i], &(const float){1}, sizeof(float), 0, bytes, 0, NULL,
                            NULL);
    }
    if (CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, side, side,
                     side, 1, matrices[0], 0, side, matrices[1], 0, side, 0, matrices[2], 0, side,
                     &queue, NULL) != CLBlastSuccess)
        return EXIT_FAILURE;
    float corner = 0;
    clEnqueueReadBuffer(queue, matrices[2], CL_TRUE, 0, sizeof corner, &corner, 0, NULL, NULL);
    printf("corner %g\n", corner);
    return EXIT_SUCCESS;
}
