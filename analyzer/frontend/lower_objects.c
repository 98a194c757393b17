/* Variables in memory, and constants, which may be their addresses or their initial contents. */
#include "analyzer/frontend/lower.h"

#include <string.h>

enum {
    MAX_INITIALISED_BYTES = 64 << 20
};

uint32_t add_object(Lowering *lowering, Object object)
{
    if (lowering->objects->len == MAX_OBJECTS) {
        unsupported(lowering, "the kernel has more than 32,000 variables in memory");
        return 0;
    }
    g_array_append_val(lowering->objects, object);
    return lowering->objects->len - 1;
}

/* Clang names a kernel's local variable "kernel.name", SROA names a part "name.sroa.2", and both
 * add ".1" to a repeated name. */
const char *source_name(const Lowering *lowering, LLVMValueRef value)
{
    size_t length = 0;
    const char *symbol = LLVMGetValueName2(value, &length);
    g_auto(GStrv) parts = g_strsplit(symbol, ".", -1);
    const char *name = parts[0] ? parts[0] : "";
    for (char **part = parts; LLVMIsAGlobalVariable(value) && *part; part++)
        if (!g_ascii_isdigit(**part))
            name = *part;
    if (g_str_has_prefix(name, "_Z")) /* C++: the last of the length-prefixed names */
        for (const char *at = name; *at;) {
            char *end = NULL;
            const size_t size = g_ascii_isdigit(*at) ? g_ascii_strtoull(at, &end, 10) : 0;
            if (size && size == strlen(end))
                name = end;
            at++;
        }
    return arena_strdup(lowering->arena, name);
}

Reg lower_variable(Lowering *lowering, LLVMValueRef named, LLVMTypeRef type)
{
    const Type *layout = model_type(lowering, type);
    const Object object = {.name = source_name(lowering, named),
                           .space = SPACE_PRIVATE,
                           .type = layout,
                           .size = layout->size,
                           .param = NONE,
                           .function = lowering->function};
    return address(lowering, pointer_to(add_object(lowering, object)));
}

static int64_t number_of(LLVMValueRef value)
{
    LLVMBool lost = false;
    const Scalar type = scalar_of(LLVMTypeOf(value));
    if (LLVMIsAConstantFP(value))
        return float_encode(LLVMConstRealGetDouble(value, &lost), type.bits);
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64
               ? LLVMConstIntGetSExtValue(value)
               : 0;
}

static void serialise(Lowering *lowering, LLVMValueRef value, uint8_t *bytes, uint32_t object)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return;
    for (uint32_t i = 0; i < member_count(type); i++)
        serialise(lowering, LLVMGetAggregateElement(value, i),
                  bytes + member_offset(lowering, type, i), object);
    if (member_count(type) || is_aggregate(type))
        return;
    int64_t number = number_of(value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        const Reg reg = lanes_of(lowering, value)->reg[0];
        number = g_array_index(lowering->registers, Register, reg).value;
        g_array_index(lowering->objects, Object, object).holds_pointers = true;
    }
    for (uint32_t i = 0; i < scalar_bytes(scalar_of(type)); i++)
        bytes[i] = (uint8_t)((uint64_t)number >> 8 * i);
}

static Lanes *lower_global(Lowering *lowering, LLVMValueRef global)
{
    enum {
        SPIR_GLOBAL = 1,
        SPIR_LOCAL = 3
    };
    const unsigned spir_space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    LLVMValueRef initial = LLVMGetInitializer(global);
    Object object = {.name = source_name(lowering, global),
                     .space = SPACE_CONSTANT,
                     .param = NONE,
                     .function = NONE,
                     .type = model_type(lowering, LLVMGlobalGetValueType(global))};
    if (spir_space == SPIR_LOCAL || spir_space == SPIR_GLOBAL)
        object.space = spir_space == SPIR_LOCAL ? SPACE_LOCAL : SPACE_GLOBAL;
    object.size = initial ? object.type->size : 0;
    uint8_t *bytes = NULL;
    if (initial && object.space != SPACE_LOCAL && object.size <= MAX_INITIALISED_BYTES)
        object.initial = bytes = arena_alloc(lowering->arena, object.size, 1);
    const uint32_t number = add_object(lowering, object);
    Lanes *lanes = single(lowering, address(lowering, pointer_to(number)));
    g_hash_table_insert(lowering->values, global, lanes); /* its contents may point to it */
    if (bytes)
        serialise(lowering, initial, bytes, number);
    return lanes;
}

Lanes *lower_constant(Lowering *lowering, LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value))
        return lower_global(lowering, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!member_count(type))
        return single(lowering, constant(lowering, number_of(value)));
    Lanes *lanes = new_lanes(lowering, lane_count(type));
    for (uint32_t i = 0, at = 0; i < member_count(type); i++) {
        const Lanes *member = lanes_of(lowering, LLVMGetAggregateElement(value, i));
        for (uint32_t m = 0; m < member->count && at < lanes->count; m++)
            lanes->reg[at++] = member->reg[m];
    }
    return lanes;
}
