/* Gives each program an id, and records what it was built from. Nothing is kept but the id: the
 * driver holds the source. A handle's entry stays until the driver uses the handle again. */
#include "runtime_verify/capture/layer.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The id of a program that has a source and is not built yet. */
enum {
    UNBUILT = 1
};

static cl_program known_as(cl_program program, uint64_t id)
{
    if (program)
        LOCKED(table_set(&layer.programs, (uintptr_t)program, id));
    return program;
}

static uint64_t id_of(cl_program program)
{
    uint64_t id = 0;
    LOCKED(id = table_get(&layer.programs, (uintptr_t)program));
    return id;
}

/* The lowest bit of an id tells whether the program has a source of its own. */
static bool has_source(cl_program program)
{
    return id_of(program) & 1;
}

static uint64_t binary_id(const void *binary, size_t size)
{
    return hash_bytes(0, binary, size) & ~UINT64_C(1);
}

/* Ends a line with the hash of what it says, and writes it unless that was done before. */
static uint64_t finish_with_id(Line *line, bool is_source)
{
    fflush(line->out);
    const uint64_t id = (hash_bytes(0, line->text, line->size) & ~UINT64_C(1)) | is_source;
    line_id(line, ",\"id\":", id);
    LOCKED(line_finish(line, record_claim(id)));
    return id;
}

static void add_source(const Line *line, const char *before, cl_program program, const char *after,
                       const char *options)
{
    size_t size = 0;
    layer.driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *text = record_alloc(size + 1, 1);
    if (!text)
        return;
    layer.driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, text, NULL);
    line_hex(line, before, text, strlen(text));
    fputs(after, line->out);
    includes_record(line, text, options);
    free(text);
}

/* Comes before the build, whose callback may already make kernels. */
static void record_build(cl_program program, const char *options, cl_uint header_count,
                         const cl_program *headers, const char **names)
{
    Line line;
    if (!has_source(program) || !line_start(&line, "source"))
        return;
    options = options ? options : "";
    char *folder = get_current_dir_name();
    line_hex(&line, ",\"folder\":", folder ? folder : "/", folder ? strlen(folder) : 1);
    free(folder);
    line_hex(&line, ",\"options\":", options, strlen(options));
    add_source(&line, ",\"text\":", program, ",\"headers\":[", options);
    for (cl_uint i = 0; headers && names && i < header_count; i++)
        if (names[i] && has_source(headers[i])) {
            line_hex(&line, "[", names[i], strlen(names[i]));
            add_source(&line, ",", headers[i], "],", options);
        }
    fputs("null]", line.out);
    known_as(program, finish_with_id(&line, true));
}

static cl_program from_source(cl_context context, cl_uint count, const char **strings,
                              const size_t *lengths, cl_int *error)
{
    return known_as(layer.driver.clCreateProgramWithSource(context, count, strings, lengths, error),
                    UNBUILT);
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *lengths, const unsigned char **binaries, cl_int *status,
                              cl_int *error)
{
    cl_program program = layer.driver.clCreateProgramWithBinary(context, count, devices, lengths,
                                                                binaries, status, error);
    return known_as(program, program ? binary_id(binaries[0], lengths[0]) : 0);
}

static cl_program from_il(cl_context context, const void *il, size_t length, cl_int *error)
{
    return known_as(layer.driver.clCreateProgramWithIL(context, il, length, error), 0);
}

static cl_program from_device(cl_context context, cl_uint count, const cl_device_id *devices,
                              const char *names, cl_int *error)
{
    return known_as(
        layer.driver.clCreateProgramWithBuiltInKernels(context, count, devices, names, error), 0);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data)
{
    record_build(program, options, 0, NULL, NULL);
    return layer.driver.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, cl_uint header_count, const cl_program *headers,
                      const char **names, void (*notify)(cl_program, void *), void *data)
{
    record_build(program, options, header_count, headers, names);
    return layer.driver.clCompileProgram(program, count, devices, options, header_count, headers,
                                         names, notify, data);
}

static cl_program link_parts(cl_context context, cl_uint count, const cl_device_id *devices,
                             const char *options, cl_uint part_count, const cl_program *parts,
                             void (*notify)(cl_program, void *), void *data, cl_int *error)
{
    cl_program program = layer.driver.clLinkProgram(context, count, devices, options, part_count,
                                                    parts, notify, data, error);
    Line line;
    if (!program || !line_start(&line, "link"))
        return program;
    fputs(",\"parts\":[", line.out);
    for (cl_uint i = 0; i < part_count; i++) {
        line_id(&line, "", id_of(parts[i]));
        fputc(',', line.out);
    }
    fputs("null]", line.out);
    return known_as(program, finish_with_id(&line, false));
}

static void record_binaries(cl_program program, unsigned char *const *binaries, size_t count)
{
    size_t *sizes = record_alloc(count, sizeof *sizes);
    if (sizes)
        layer.driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes,
                                      sizes, NULL);
    for (size_t i = 0; sizes && i < count; i++) {
        Line line;
        if (!sizes[i] || !binaries[i] || !line_start(&line, "binary"))
            continue;
        const uint64_t id = binary_id(binaries[i], sizes[i]), source = id_of(program);
        line_id(&line, ",\"id\":", id);
        line_id(&line, ",\"program\":", source);
        LOCKED(line_finish(&line, id != source && record_claim(id)));
    }
    free(sizes);
}

static cl_int get_info(cl_program program, cl_program_info name, size_t size, void *value,
                       size_t *size_out)
{
    const cl_int status = layer.driver.clGetProgramInfo(program, name, size, value, size_out);
    if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value)
        record_binaries(program, value, size / sizeof(unsigned char *));
    return status;
}

void programs_hook(cl_icd_dispatch *hooks)
{
    hooks->clCreateProgramWithSource = from_source;
    hooks->clCreateProgramWithBinary = from_binary;
    hooks->clCreateProgramWithIL = from_il;
    hooks->clCreateProgramWithBuiltInKernels = from_device;
    hooks->clBuildProgram = build;
    hooks->clCompileProgram = compile;
    hooks->clLinkProgram = link_parts;
    hooks->clGetProgramInfo = get_info;
}
