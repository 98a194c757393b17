/* The outline says where a comment can go: not, for example, into a string with escapes. */
#include "driver/fix/comments.h"

void propose_ignore(const Outline *outline, Finding *finding)
{
    const Node *node = outline_at(outline, finding->at);
    const char *rule = finding->rule->name;
    if (node && finding->rule != &rule_unused_suppression)
        propose_comment(finding, node->page, sources_offset(outline->sources, finding->at),
                        arena_printf(finding->arena, "Ignore %s here", rule),
                        arena_printf(finding->arena, "clvet: ignore[%s]", rule));
}

void propose_single_group(const Outline *outline, Finding *finding)
{
    const Node *kernel = node_above(outline_at(outline, finding->entry), NODE_FUNCTION);
    if (kernel && finding->spans_groups)
        propose_comment(
            finding, kernel->page, kernel->start,
            arena_printf(finding->arena, "Declare that '%s' runs as one work-group", kernel->name),
            "clvet: launch groups=1");
}
