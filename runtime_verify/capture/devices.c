/* Asks a device for what decides the macros of a program that is built for it. */
#include "runtime_verify/capture/layer.h"

#include <stdlib.h>
#include <string.h>

/* Free it. NULL if the device does not know the query, as one before OpenCL 3.0 may not. */
static void *device_info(cl_device_id device, cl_device_info name, size_t *size)
{
    *size = 0;
    if (layer.driver.clGetDeviceInfo(device, name, 0, NULL, size) != CL_SUCCESS)
        return NULL;
    char *value = record_alloc(*size + 1, 1);
    if (value)
        layer.driver.clGetDeviceInfo(device, name, *size, value, NULL);
    return value;
}

static void add_info(const Line *line, const char *before, cl_device_id device, cl_device_info name)
{
    size_t size = 0;
    char *text = device_info(device, name, &size);
    line_hex(line, before, text, text ? strlen(text) : 0);
    free(text);
}

void device_record(const Line *line, cl_device_id device)
{
    add_info(line, ",\"version\":", device, CL_DEVICE_VERSION);
    add_info(line, ",\"extensions\":", device, CL_DEVICE_EXTENSIONS);
    cl_bool has_images = CL_FALSE;
    layer.driver.clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images,
                                 NULL);
    fprintf(line->out, ",\"images\":%d,\"features\":[", has_images ? 1 : 0);
    size_t size = 0;
    cl_name_version *features = device_info(device, CL_DEVICE_OPENCL_C_FEATURES, &size);
    for (size_t i = 0; features && i < size / sizeof *features; i++) {
        line_hex(line, "", features[i].name, strnlen(features[i].name, sizeof features[i].name));
        fputc(',', line->out);
    }
    fputs("null]", line->out);
    free(features);
}

cl_device_id program_device(cl_program program)
{
    size_t size = 0;
    layer.driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, 0, NULL, &size);
    cl_device_id *devices = size ? record_alloc(size, 1) : NULL, first = NULL;
    if (devices && layer.driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, size, (void *)devices,
                                                 NULL) == CL_SUCCESS)
        first = devices[0];
    free((void *)devices);
    return first;
}
