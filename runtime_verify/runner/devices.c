/* Finds the drivers as the ICD loader would, and has the loader load them one at a time. */
#include "runtime_verify/runner/runner.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_DEVICES = 64
};

static void add_library(json_t *libraries, const char *name)
{
    const char *slash = strrchr(name, '/'), *file = slash ? slash + 1 : name;
    if (*file && !json_object_get(libraries, file))
        json_object_set_new(libraries, file, json_string(name));
}

static void add_registered(json_t *libraries, const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char name[PATH_MAX];
        FILE *file = fopen(found.gl_pathv[i], "r");
        if (file && fscanf(file, " %4095[^\r\n]", name) == 1)
            add_library(libraries, name);
        if (file)
            fclose(file);
    }
    globfree(&found);
}

/* Distributions do not register Oclgrind, lest programs pick it by accident. */
static void add_oclgrind(json_t *libraries)
{
    glob_t found = {0};
    if (glob("/usr/{local/,}lib{,64}/{oclgrind/,}liboclgrind-rt-icd.so", GLOB_BRACE, NULL,
             &found) == 0)
        add_library(libraries, found.gl_pathv[0]);
    globfree(&found);
}

/* By file name, so that none comes twice. OPENCL_VENDOR_PATH moves the usual folder, and
 * OCL_ICD_VENDORS may name another folder, an .icd file or a library. */
static json_t *find_libraries(void)
{
    json_t *libraries = json_object();
    const char *chosen = getenv("OCL_ICD_VENDORS"), *extra = getenv("OCL_ICD_FILENAMES");
    const char *moved = getenv("OPENCL_VENDOR_PATH"), *standard = "/etc/OpenCL/vendors";
    const char *usual = moved && *moved ? moved : standard,
               *vendors = chosen && *chosen ? chosen : usual;
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s/*.icd", vendors);
    add_registered(libraries, text);
    if (vendors == standard) {
        add_oclgrind(libraries);
    } else if (!json_object_size(libraries) && strstr(vendors, ".so")) {
        add_library(libraries, vendors);
    } else if (!json_object_size(libraries)) {
        snprintf(text, sizeof text, "%s/%s", usual, vendors);
        add_registered(libraries, access(vendors, F_OK) == 0 ? vendors : text);
    }
    snprintf(text, sizeof text, "%s", extra ? extra : "");
    for (char *rest = text; rest;)
        add_library(libraries, strsep(&rest, ":"));
    return libraries;
}

/* ocl-icd takes one library from the first variable, and Khronos's loader from the second. */
static cl_uint load_driver(const json_t *driver, cl_device_id devices[MOST_DEVICES])
{
    setenv("OCL_ICD_VENDORS", field_text(driver, "library"), 1);
    setenv("OCL_ICD_FILENAMES", field_text(driver, "library"), 1);
    if (field_flag(driver, "software")) {
        setenv("RUSTICL_ENABLE", "llvmpipe", 0);
        setenv("LP_CL", "1", 0);
    }
    cl_platform_id platforms[MOST_DEVICES];
    cl_uint platform_count = 0, count = 0;
    clGetPlatformIDs(MOST_DEVICES, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < MOST_DEVICES && count < MOST_DEVICES; p++) {
        cl_uint more = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES - count, devices + count,
                       &more);
        count += more;
    }
    return count < MOST_DEVICES ? count : MOST_DEVICES;
}

static json_t *device_text(cl_device_id device, cl_device_info what)
{
    char text[1024] = "";
    clGetDeviceInfo(device, what, sizeof text - 1, text, NULL);
    return driver_text(text);
}

static void describe_driver(const Child *child, const void *driver)
{
    cl_device_id devices[MOST_DEVICES];
    json_t *list = json_array();
    for (cl_uint i = 0, count = load_driver(driver, devices); i < count; i++) {
        cl_platform_id platform = NULL;
        cl_device_type type = 0;
        char name[1024] = "";
        clGetDeviceInfo(devices[i], CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
        clGetDeviceInfo(devices[i], CL_DEVICE_TYPE, sizeof type, &type, NULL);
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        const char *kind = strcmp(name, "Oclgrind") == 0 ? "simulator"
                           : (type & CL_DEVICE_TYPE_CPU) || field_flag(driver, "software") ? "CPU"
                           : type & CL_DEVICE_TYPE_GPU                                     ? "GPU"
                                                       : "accelerator";
        json_t *device = json_pack(
            "{so so ss so so si}", "name", device_text(devices[i], CL_DEVICE_NAME), "platform",
            strcmp(name, "Portable Computing Language") == 0 ? json_string("PoCL")
                                                             : driver_text(name),
            "type", kind, "driver", device_text(devices[i], CL_DRIVER_VERSION), "language",
            device_text(devices[i], CL_DEVICE_OPENCL_C_VERSION), "position", (int)i);
        json_object_update(device, (json_t *)driver);
        json_array_append_new(list, device);
    }
    child_tell(child, json_pack("{so}", "devices", list));
}

static void list_driver(json_t *devices, const char *library, bool software)
{
    json_auto_t *driver = json_pack("{ss sb}", "library", library, "software", software);
    json_auto_t *told = child_run(describe_driver, driver, NULL);
    json_t *found = json_object_get(told, "devices");
    if (!found)
        json_array_append_new(devices, json_pack("{ss ss ss}", "name", library, "platform",
                                                 "driver", "problem", field_text(told, "detail")));
    else if (!json_array_size(found) && !software && strstr(library, "Rusticl"))
        list_driver(devices, library, true); /* Mesa hides its CPU device unless asked */
    else
        json_array_extend(devices, found);
}

json_t *devices_list(void)
{
    json_auto_t *libraries = find_libraries();
    json_t *devices = json_array(), *library = NULL;
    const char *file = NULL;
    json_object_foreach(libraries, file, library)
        list_driver(devices, json_string_value(library), false);
    for (size_t i = 0; i < json_array_size(devices); i++)
        json_object_set_new(json_array_get(devices, i), "number", json_integer((json_int_t)i));
    return devices;
}

bool device_matches(const json_t *device, const char *selector)
{
    char *end = NULL;
    const long number = strtol(selector, &end, 10);
    if (!*end)
        return *selector && number == field_number(device, "number");
    return strcasestr(field_text(device, "name"), selector) ||
           strcasestr(field_text(device, "platform"), selector) ||
           strcasecmp(field_text(device, "type"), selector) == 0;
}

cl_device_id device_open(const Child *child, const json_t *device)
{
    cl_device_id devices[MOST_DEVICES];
    const int64_t position = field_number(device, "position");
    if (position >= load_driver(device, devices))
        child_fail(child, json_string("the device is gone"));
    return devices[position];
}
