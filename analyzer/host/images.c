/* The model gives each image an object of its own, with pixels of 16 bytes in rows that never meet.
 * Where an image shares its memory with a buffer, or with an image of another layout, its accesses
 * are rewritten to the bytes that they really touch. The engine then sees one ordinary buffer. */
#include "analyzer/host/host.h"

#include "analyzer/model/builtins.h"

#include <string.h>

bool host_shares_with_image(const HostLaunch *launch, uint32_t index)
{
    for (uint32_t i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].sides.count &&
            launch->arguments[i].base == launch->arguments[index].base)
            return true;
    return false;
}

/* Makes a read or write of a pixel's channels cover the pixel's real bytes. */
static void resize_access(Instr *access, uint64_t pixel)
{
    const uint64_t lanes =
        access->op == OP_LOAD ? access->results.count : access->operands.count - 1;
    uint64_t lane = 1;
    while (lane * lanes < pixel)
        lane *= 2;
    if (lane != scalar_bytes(access->type))
        access->type = SCALAR_INT(8 * lane);
    access->amount = (1 << (pixel / lane)) - 1;
}

/* Returns false for a step that is not by whole pixels at integer coordinates. */
static bool resize_step(const Kernel *kernel, Instr *step, const HostArgument *image)
{
    const Instr *coordinate = kernel_definition(kernel, kernel_operand(kernel, step, 1));
    if (coordinate && coordinate->op == OP_MATH && coordinate->builtin &&
        coordinate->builtin == step->builtin)
        return false;
    for (unsigned d = 0; d < 3; d++)
        if (step->amount == (int64_t)PIXEL_BYTES << (d * IMAGE_SHIFT)) {
            step->amount = (int64_t)image->steps.value[d];
            return true;
        }
    return false;
}

/* Returns the first instruction that cannot be rewritten, or NULL. */
static const Instr *lay_out(Kernel *kernel, const Flow *flow, uint32_t object,
                            const HostArgument *image)
{
    const Targets own = flow->object_bits[object];
    bool is_distinct = true;
    for (uint32_t o = 0; o < kernel->object_count; o++)
        is_distinct &= o == object || !(flow->object_bits[o] & own);
    for (Instr *instr = kernel->instrs; instr < kernel->instrs + kernel->instr_count; instr++) {
        const bool asks_size = instr->op == OP_QUERY && query_is_of_image(instr->variant);
        if (!asks_size && instr->op != OP_OFFSET && !op_accesses(instr->op))
            continue;
        const Targets targets = flow_operand(flow, instr, 0).targets;
        if (!(targets & own))
            continue;
        if (targets != own || !is_distinct ||
            (instr->op == OP_OFFSET && !resize_step(kernel, instr, image)))
            return instr;
        if (asks_size)
            kernel->registers[instr->results.first] = (Register){
                NONE, NONE, .is_constant = true,
                .value = (int64_t)MAX(image->sides.value[query_side(instr->variant)], 1)};
        else if (instr->op != OP_OFFSET)
            resize_access(instr, image->steps.value[0]);
    }
    return NULL;
}

static bool is_member(const HostLaunch *launch, const Kernel *kernel, uint32_t index, uint32_t base)
{
    return launch->arguments[index].base == base && kernel->params[index].object != NONE;
}

static bool have_one_layout(const HostArgument *a, const HostArgument *b)
{
    return a->offset == b->offset &&
           memcmp(a->sides.value, b->sides.value, sizeof a->sides.value) == 0 &&
           memcmp(a->steps.value, b->steps.value, sizeof a->steps.value) == 0;
}

static void join(const HostLaunch *launch, Kernel *kernel, const Flow *flow, uint32_t base)
{
    static const Type byte = {.kind = TYPE_SCALAR, .size = 1, .scalar = {.bits = 8}},
                      bytes = {.kind = TYPE_ARRAY, .size = 1, .element = &byte};
    const HostArgument *arguments = launch->arguments;
    uint32_t owner = base; /* a buffer if possible, since reports name its elements */
    bool is_written = false, is_alike = true;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        if (!is_member(launch, kernel, i, base))
            continue;
        is_written |= (flow->written & flow->object_bits[kernel->params[i].object]) != 0;
        is_alike &= have_one_layout(&arguments[i], &arguments[base]);
        if (arguments[owner].sides.count && !arguments[i].sides.count && !arguments[i].offset)
            owner = i;
    }
    if (!is_written)
        return;
    const uint32_t shared = kernel->params[owner].object;
    Object *object = &kernel->objects[shared];
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        Param *param = &kernel->params[i];
        if (!is_member(launch, kernel, i, base))
            continue;
        const Instr *obstacle = is_alike || param->kind != PARAM_IMAGE
                                    ? NULL
                                    : lay_out(kernel, flow, param->object, &arguments[i]);
        if (obstacle && !kernel->unsupported) {
            kernel->unsupported = "an image shares its memory with another argument, and the bytes "
                                  "that this call touches are not known";
            kernel->unsupported_at = obstacle->at;
        }
        param->object = shared;
        param->offset = arguments[base].lead + arguments[i].offset;
        if (!is_alike)
            object->size = MAX(object->size, param->offset + arguments[i].size);
    }
    if (!is_alike) {
        object->type = object->space == SPACE_IMAGE ? &bytes : object->type;
        object->space = SPACE_GLOBAL;
    }
}

void host_join_images(const HostLaunch *launch, Kernel *kernel, Arena *arena)
{
    const Flow *flow = NULL;
    for (uint32_t base = 0; base < kernel->param_count && !kernel->unsupported; base++) {
        uint32_t members = 0;
        for (uint32_t i = 0; i < kernel->param_count; i++)
            members += is_member(launch, kernel, i, base);
        if (members < 2 || !is_member(launch, kernel, base, base) ||
            !host_shares_with_image(launch, base))
            continue;
        flow = flow ? flow : flow_analyze(kernel, arena);
        join(launch, kernel, flow, base);
    }
}
