/* Some sub-group functions take whichever work-items reach them. Devices run the paths of a branch
 * in turn and join them where they meet, so such a call must wait for every work-item that could
 * still come to it on the same trip. Letting the one that is furthest behind go first does that. */
#include "analyzer/engine/machine.h"

static unsigned depth_of(const Machine *machine, uint32_t site)
{
    unsigned depth = 0;
    while ((site = machine_site(machine, site).caller) != NONE)
        depth++;
    return depth;
}

/* Where a work-item is in the function that lies `depth` calls below the kernel. */
static const Instr *place_of(const Machine *machine, const Item *item, unsigned depth)
{
    uint32_t site = item->site;
    for (unsigned at = depth_of(machine, site); at > depth; at--)
        site = machine_site(machine, site).caller;
    return site_instr(machine, site);
}

static int64_t trips_made(const Machine *machine, const Item *item, uint32_t loop)
{
    return item->frames[machine->code->trips[loop] - machine->code->first_frame].bits;
}

bool item_is_behind(const Machine *machine, const Item *a, const Item *b)
{
    const Kernel *kernel = machine->kernel;
    if (a->site == b->site && a->trip == b->trip)
        return false;
    for (unsigned depth = 0;; depth++) {
        const Instr *x = place_of(machine, a, depth), *y = place_of(machine, b, depth);
        int64_t lead = x - y;
        for (uint32_t loop = kernel->blocks[x->block].loop; loop != NONE;
             loop = kernel->loops[loop].parent) /* an outer loop overrules an inner one */
            if (kernel_loop_holds(kernel, loop, y->block) &&
                trips_made(machine, a, loop) != trips_made(machine, b, loop))
                lead = trips_made(machine, a, loop) - trips_made(machine, b, loop);
        if (lead || x->op != OP_CALL)
            return lead < 0;
    }
}
