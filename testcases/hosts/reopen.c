/* A host that opens the loader to see whether there is a device, closes it, and opens it again to
 * launch a kernel that overruns its buffer. With an argument, the second loader is that copy. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#define CALL(name) ((__typeof__(name) *)dlsym(loader, #name))

static cl_device_id find_device(void *loader)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    CALL(clGetPlatformIDs)(1, &platform, NULL);
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    return device;
}

int main(int argc, char **argv)
{
    const char *source = "kernel void late(global int *v) { v[get_global_id(0)] = 1; }";
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    find_device(loader);
    dlclose(loader);
    loader = dlopen(argc > 1 ? argv[1] : "libOpenCL.so.1", RTLD_NOW);
    cl_device_id device = find_device(loader);
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue)(context, device, 0, NULL);
    cl_program program = CALL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
    CALL(clBuildProgram)(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = CALL(clCreateKernel)(program, "late", NULL);
    cl_mem buffer = CALL(clCreateBuffer)(context, 0, 60, NULL, NULL);
    const size_t items = 16;
    CALL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
    const cl_int status =
        CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL);
    return status || CALL(clFinish)(queue);
}
