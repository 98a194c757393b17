/* An alias takes its base's object and an offset, before any flow is computed, so that the rest of
 * the analysis sees one buffer. The alias's own object stays, unused. */
#include "analyzer/model/alias.h"

#include <inttypes.h>
#include <string.h>

static Param *buffer_named(const Kernel *kernel, const char *name)
{

    for (Param *param = kernel->params; param < kernel->params + kernel->param_count; param++)
        if (param->kind == PARAM_POINTER && param->object != NONE &&
            kernel->objects[param->object].space != SPACE_LOCAL && strcmp(param->name, name) == 0)
            return param;
    return NULL;
}

bool alias_fits(const Kernel *kernel, const Binding *alias)
{
    return buffer_named(kernel, alias->name) && buffer_named(kernel, alias->base);
}

void aliases_apply(Kernel *kernel, const Binding *aliases)
{
    for (const Binding *alias = aliases; alias; alias = alias->next) {
        const Param *own = buffer_named(kernel, alias->name),
                    *base = buffer_named(kernel, alias->base);
        if (!own || !base || alias_base(kernel, own) != own || own->object == base->object)
            continue;
        const uint64_t offset = base->offset + alias->bytes;
        const uint32_t from = own->object, to = base->object;
        if (kernel->objects[from].space == SPACE_GLOBAL)
            kernel->objects[to].space = SPACE_GLOBAL;
        for (Param *param = kernel->params; param < kernel->params + kernel->param_count; param++)
            if (param->object == from) {
                param->object = to;
                param->offset += offset;
            }
    }
}

void aliases_describe(const Kernel *kernel, GPtrArray *sentences, Arena *arena)
{
    for (const Param *param = kernel->params; param < kernel->params + kernel->param_count;
         param++) {
        const Param *base = alias_base(kernel, param);
        if (base != param)
            g_ptr_array_add(sentences,
                            param->offset
                                ? arena_printf(arena, "'%s' starts %" PRIu64 " bytes into '%s'",
                                               param->name, param->offset, base->name)
                                : arena_printf(arena, "'%s' and '%s' are the same buffer",
                                               base->name, param->name));
    }
}
