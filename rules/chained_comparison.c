/* `a < b < c`, which compares a truth value with c. */
#include "rules/rule.h"

static bool claims(const Observation *seen)
{
    return seen->kind == OBSERVED_CHAIN;
}

static void describe(const Observation *seen, Finding *finding)
{
    const char *first = seen->operators[0], *second = seen->operators[1];
    finding_say(finding, "'a %s b %s c' compares the 0 or 1 from 'a %s b' with c", first, second,
                first);
    finding_blame(finding, "chain", seen->events[0].macro.file ? seen->events[0].macro : seen->at,
                  "");
    finding_note(finding, "write 'a %s b && b %s c'", first, second);
}

static bool is_ordering(const Node *node)
{
    return node && node->kind == NODE_BINARY &&
           g_strv_contains((const char *const[]){"<", "<=", ">", ">=", NULL}, node->name);
}

/* Each inner operand is written twice, so it must have no effect, and no macro may hide it. */
static bool can_repeat_operands(const Node *comparison, Arena *arena)
{
    const Node *left = node_child(comparison, 0);
    return page_matches(left->page, left->end, node_child(comparison, 1)->start,
                        "^\\s*[<>]=?\\s*$") &&
           (!is_ordering(left) ||
            (node_is_pure(node_child(left, 1), arena) && can_repeat_operands(left, arena)));
}

static void propose(const Observation *seen, const Outline *outline, Finding *finding)
{
    Arena *arena = finding->arena;
    const Node *link = outline_at(outline, seen->at);
    while (link && !(is_ordering(link) && is_ordering(link->parent)))
        link = link->parent;
    const Node *chain = link;
    while (chain && is_ordering(chain->parent))
        chain = chain->parent;
    if (!chain || !chain->parent || !can_repeat_operands(chain, arena))
        return;
    const bool needs_parentheses =
        chain->parent->kind == NODE_BINARY &&
        !g_strv_contains((const char *const[]){"&&", "||", ",", NULL}, chain->parent->name);
    Patch *patch = patch_new(finding, chain->page, "Join the comparisons with &&");
    patch_edit(patch, chain->start, chain->start, needs_parentheses ? "(" : "");
    for (; link != chain; link = link->parent)
        patch_edit(patch, link->end, link->end,
                   arena_printf(arena, " && %s", node_text(node_child(link, 1), arena)));
    patch_edit(patch, chain->end, chain->end, needs_parentheses ? ")" : "");
}

const Rule rule_chained_comparison = {
    .name = "chained-comparison",
    .summary = "A chain such as `a > b >= c` compares a truth value with `c`",
    .reason = "C reads `a <= x < b` as `(a <= x) < b`. The first comparison gives 0 or 1, and\n"
              "that is what gets compared with `b`, so the test is nearly always true or nearly\n"
              "always false.\n"
              "\n"
              "Join two comparisons with `&&`. If the truth value is really meant, put the\n"
              "first comparison in parentheses.\n",
    .faulty = "kernel void band(global float *v, float low, float high)\n"
              "{\n"
              "    float x = v[get_global_id(0)];\n"
              "    v[get_global_id(0)] = low <= x < high ? x : 0;\n"
              "}\n",
    .repaired = "kernel void band(global float *v, float low, float high)\n"
                "{\n"
                "    float x = v[get_global_id(0)];\n"
                "    v[get_global_id(0)] = low <= x && x < high ? x : 0;\n"
                "}\n",
    .claims = claims,
    .describe = describe,
    .propose = propose,
};
