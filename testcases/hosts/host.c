/* A host for the tests of `clvet run`. It uses the first device, and does these steps in order:
 *
 *   build OPTIONS FILES     builds the comma-separated files as one text
 *   link HEADER FILE FILE   compiles two files, which may include HEADER as "given.h", and links
 *   save FILE, load FILE    writes the program's binary, or makes the program from one
 *   kernel NAME             the arguments below follow it, in order
 *   buffer FLAGS BYTES      FLAGS has any of r(ead-only), w(rite-only), h(ost pointer)
 *   part INDEX AT BYTES     a sub-buffer of an earlier argument
 *   same INDEX, int VALUE, local BYTES
 *   launch GLOBAL LOCAL     0 for no local size; prints the driver's status
 *   repeat COUNT THREADS    the last launch again, printing the processor time that it took
 *   count COUNT             the same, with the last argument counting up from 0
 *   copy FROM TO            the first int of one argument into another
 *   map INDEX, release INDEX, crash, exit STATUS */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_TEXT = 1 << 22,
    MOST_ARGUMENTS = 16,
    MOST_THREADS = 16
};

typedef struct {
    char **words;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffers[MOST_ARGUMENTS];
    cl_uint count;
    int counts; /* whether repeated launches change their last argument */
    size_t global, local, repeats;
    char text[MOST_TEXT];
} Host;

static void require(int is_met, const char *what)
{
    if (!is_met) {
        fprintf(stderr, "host: cannot %s\n", what);
        exit(99);
    }
}

static char *word(Host *host)
{
    require(*host->words != NULL, "read a step");
    return *host->words++;
}

static size_t number(Host *host)
{
    return strtoul(word(host), NULL, 10);
}

static size_t read_files(Host *host, char *names)
{
    size_t size = 0;
    for (const char *name = strtok(names, ","); name; name = strtok(NULL, ",")) {
        FILE *file = fopen(name, "rb");
        require(file != NULL, "open a file");
        size += fread(host->text + size, 1, MOST_TEXT - size, file);
        fclose(file);
    }
    return size;
}

static cl_program from_source(Host *host)
{
    const size_t size = read_files(host, word(host));
    return clCreateProgramWithSource(host->context, 1, &(const char *){host->text}, &size, NULL);
}

static void build(Host *host)
{
    const char *options = word(host);
    host->program = from_source(host);
    require(!clBuildProgram(host->program, 0, NULL, options, NULL, NULL), "build");
}

static void link_two(Host *host)
{
    cl_program header = from_source(host), parts[2];
    for (int i = 0; i < 2; i++) {
        parts[i] = from_source(host);
        require(!clCompileProgram(parts[i], 0, NULL, "", 1, &header, &(const char *){"given.h"},
                                  NULL, NULL),
                "compile");
    }
    host->program = clLinkProgram(host->context, 0, NULL, "", 2, parts, NULL, NULL, NULL);
}

static void save(Host *host)
{
    size_t size = 0;
    char *binary = host->text;
    clGetProgramInfo(host->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    require(size <= MOST_TEXT, "hold the binary");
    clGetProgramInfo(host->program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL);
    FILE *file = fopen(word(host), "wb");
    require(file && fwrite(binary, 1, size, file) == size && fclose(file) == 0, "save");
}

static void load(Host *host)
{
    const size_t size = read_files(host, word(host));
    host->program = clCreateProgramWithBinary(host->context, 1, &host->device, &size,
                                              &(const unsigned char *){(unsigned char *)host->text},
                                              NULL, NULL);
    require(!clBuildProgram(host->program, 0, NULL, "", NULL, NULL), "build the binary");
}

static void kernel(Host *host)
{
    host->kernel = clCreateKernel(host->program, word(host), NULL);
    host->count = 0;
}

static void pass(Host *host, size_t size, const void *value)
{
    require(!clSetKernelArg(host->kernel, host->count++, size, value), "set an argument");
}

static void pass_buffer(Host *host, cl_mem memory)
{
    host->buffers[host->count] = memory;
    pass(host, sizeof(cl_mem), (const void *)&memory);
}

static void buffer(Host *host)
{
    const char *letters = word(host);
    const size_t size = number(host);
    const cl_mem_flags flags = (strchr(letters, 'r') ? CL_MEM_READ_ONLY : 0) |
                               (strchr(letters, 'w') ? CL_MEM_WRITE_ONLY : 0) |
                               (strchr(letters, 'h') ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR);
    /* The memory is never freed, and has room for the overruns that tests make. */
    pass_buffer(host, clCreateBuffer(host->context, flags, size, calloc(8, size), NULL));
}

static void part(Host *host)
{
    cl_mem whole = host->buffers[number(host)];
    cl_buffer_region region = {number(host), 0};
    region.size = number(host);
    pass_buffer(host, clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

static void same(Host *host)
{
    pass_buffer(host, host->buffers[number(host)]);
}

static void integer(Host *host)
{
    pass(host, sizeof(cl_int), &(const cl_int){(cl_int)number(host)});
}

static void local(Host *host)
{
    pass(host, number(host), NULL);
}

static cl_int enqueue(const Host *host)
{
    return clEnqueueNDRangeKernel(host->queue, host->kernel, 1, NULL, &host->global,
                                  host->local ? &host->local : NULL, 0, NULL, NULL);
}

static void launch(Host *host)
{
    host->global = number(host);
    host->local = number(host);
    printf("status %d\n", enqueue(host));
    fflush(stdout);
    clFinish(host->queue);
}

static void *enqueue_many(void *data)
{
    const Host *host = data;
    for (size_t i = 0; i < host->repeats; i++) {
        if (host->counts)
            clSetKernelArg(host->kernel, host->count - 1, sizeof(cl_int),
                           &(const cl_int){(cl_int)i});
        require(!enqueue(host), "launch");
        if (i % 100 == 99)
            clFinish(host->queue);
    }
    clFinish(host->queue);
    return NULL;
}

static void time_threads(Host *host, size_t count)
{
    pthread_t threads[MOST_THREADS];
    struct timespec start, end;
    require(count <= MOST_THREADS, "start so many threads");
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    for (size_t i = 0; i < count; i++)
        require(!pthread_create(&threads[i], NULL, enqueue_many, host), "start a thread");
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    printf("seconds %f\n",
           (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9);
}

static void repeat(Host *host)
{
    host->repeats = number(host);
    host->counts = 0;
    time_threads(host, number(host));
}

static void count(Host *host)
{
    host->repeats = number(host);
    host->counts = 1;
    time_threads(host, 1);
}

static void map(Host *host)
{
    cl_mem memory = host->buffers[number(host)];
    const cl_int *first = clEnqueueMapBuffer(host->queue, memory, CL_TRUE, CL_MAP_READ, 0,
                                             sizeof *first, 0, NULL, NULL, NULL);
    require(first != NULL, "map");
    printf("first %d\n", *first);
}

static void copy(Host *host)
{
    cl_mem from = host->buffers[number(host)], to = host->buffers[number(host)];
    require(!clEnqueueCopyBuffer(host->queue, from, to, 0, 0, sizeof(cl_int), 0, NULL, NULL),
            "copy");
    clFinish(host->queue);
}

static void release(Host *host)
{
    clReleaseMemObject(host->buffers[number(host)]);
}

static void crash(Host *host)
{
    clFinish(host->queue);
    raise(SIGKILL);
}

static void leave(Host *host)
{
    exit((int)number(host));
}

static const struct {
    const char *name;
    void (*run)(Host *host);
} steps[] = {{"build", build},   {"link", link_two}, {"save", save},       {"load", load},
             {"kernel", kernel}, {"buffer", buffer}, {"part", part},       {"same", same},
             {"int", integer},   {"local", local},   {"launch", launch},   {"repeat", repeat},
             {"count", count},   {"map", map},       {"release", release}, {"crash", crash},
             {"exit", leave},    {"copy", copy}};

int main(int argc, char **argv)
{
    static Host host;
    host.words = argv + (argc > 0);
    cl_platform_id platform = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    require(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &host.device, NULL), "find a device");
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, NULL);
    host.queue = clCreateCommandQueue(host.context, host.device, 0, NULL);
    while (*host.words) {
        const char *name = word(&host);
        size_t i = 0;
        for (; strcmp(steps[i].name, name) != 0; i++)
            require(i + 1 < sizeof steps / sizeof *steps, "understand a step");
        steps[i].run(&host);
    }
    return EXIT_SUCCESS;
}
