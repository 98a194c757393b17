/* The worker analyses the sources once more, since proposals do not travel between processes, and
 * knows the ordered findings again by their keys. Fixes go back as a GVariant of whole texts. */
#include "driver/fix/fix.h"

#define FIXES "a(ayuuua(ayay))"

typedef struct {
    const FixOrder *order;
    Sources *sources; /* as they were */
    Revision *base;
    GVariantBuilder fixes;
} Fixer;

void fix_order_add(FixOrder *order, const Finding *finding, Sources *sources, Arena *arena)
{
    const KeyedFinding keyed = {finding, finding_key(finding, sources, arena)};
    g_array_append_val(order->findings, keyed);
}

static void add_fix(Fixer *fixer, Cure cure, CureKind kind, guint finding, guint cured)
{
    GVariantBuilder changes;
    g_variant_builder_init(&changes, G_VARIANT_TYPE("a(ayay)"));
    FOR_EACH_ENTRY (path, text, sources_overlays(cure.revision->sources))
        if (text != g_hash_table_lookup(sources_overlays(fixer->sources), path))
            g_variant_builder_add(&changes, "(^ay@ay)", path,
                                  g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, text, TRUE));
    g_variant_builder_add(&fixer->fixes, "(^ayuuua(ayay))", cure.title, kind, finding, cured,
                          &changes);
}

/* The representative of the nearest finding that has the same key. */
static const Finding *find_again(const Revision *revision, const KeyedFinding *keyed)
{
    const GPtrArray *alike = g_hash_table_lookup(revision->shown, keyed->key);
    const Finding *nearest = NULL;
    for (guint i = 0; alike && i < alike->len; i++) {
        const Finding *finding = alike->pdata[i];
        const int line = (int)keyed->finding->at.line;
        if (!nearest || ABS((int)finding->at.line - line) < ABS((int)nearest->at.line - line))
            nearest = finding;
    }
    return nearest ? nearest->representative : NULL;
}

static Cure cure_again(const Fixer *fixer, Revision *revision, const KeyedFinding *keyed,
                       CureKind kind)
{
    const Finding *finding = find_again(revision, keyed);
    return finding ? cure_find(&fixer->order->scope, revision, finding, kind) : (Cure){0};
}

static void offer_each(Fixer *fixer)
{
    const GArray *findings = fixer->order->findings;
    for (guint i = 0; i < findings->len; i++)
        for (CureKind kind = 0; kind < CURE_COUNT; kind++) {
            const Cure cure =
                cure_again(fixer, fixer->base, &g_array_index(findings, KeyedFinding, i), kind);
            g_autoptr(Revision) revision = cure.revision;
            if (revision)
                add_fix(fixer, cure, kind, i, 1);
        }
}

static int compare_rules(const void *left, const void *right)
{
    return (int)rule_index((*(KeyedFinding *const *)right)->finding->rule) -
           (int)rule_index((*(KeyedFinding *const *)left)->finding->rule);
}

/* Loops come first, since their barriers often cure what follows them. Going upwards leaves the
 * lines that are still to come where they were. One cure can make another possible, so those that
 * failed are tried until nothing changes. */
static void cure_all(Fixer *fixer)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    FOR_EACH (KeyedFinding, keyed, fixer->order->findings)
        g_ptr_array_add(left, keyed);
    g_ptr_array_sort(left, compare_rules);
    g_autoptr(Revision) latest = NULL;
    for (guint failures = 0; failures < left->len;) {
        KeyedFinding *keyed = g_ptr_array_steal_index(left, left->len - 1);
        Revision *cured =
            cure_again(fixer, latest ? latest : fixer->base, keyed, CURE_CODE).revision;
        failures = cured ? 0 : failures + 1;
        if (cured) {
            g_clear_pointer(&latest, revision_free);
            latest = cured;
        } else {
            g_ptr_array_insert(left, 0, keyed);
        }
    }
    if (latest)
        add_fix(fixer, (Cure){latest, "Fix all that clvet can"}, CURE_CODE, G_MAXUINT32,
                fixer->base->report->findings->len - latest->report->findings->len);
}

GBytes *fixes_encode(const Job *job, void *order)
{
    Fixer fixer = {.order = order, .sources = job->request.sources};
    g_autoptr(Revision) base = revision_new(fixer.order->scope.jobs, fixer.sources, NULL, NULL);
    fixer.base = base;
    g_variant_builder_init(&fixer.fixes, G_VARIANT_TYPE(FIXES));
    if (fixer.order->offers_each)
        offer_each(&fixer);
    if (fixer.order->cures_all)
        cure_all(&fixer);
    g_autoptr(GVariant) fixes = g_variant_ref_sink(g_variant_builder_end(&fixer.fixes));
    return g_variant_get_data_as_bytes(fixes);
}

static GArray *decode_changes(GVariantIter *list, Arena *arena)
{
    GArray *changes = arena_array(arena, sizeof(Change));
    const char *path = NULL;
    GVariant *text = NULL;
    while (g_variant_iter_next(list, "(^&ay@ay)", &path, &text)) {
        const Change change = {arena_strdup(arena, path),
                               arena_bytes(arena, g_variant_get_data_as_bytes(text))};
        g_array_append_val(changes, change);
        g_variant_unref(text);
    }
    return changes;
}

GArray *fixes_decode(GBytes *bytes, const FixOrder *order, Arena *arena)
{
    GArray *fixes = arena_array(arena, sizeof(Fix));
    g_autoptr(GVariant) all =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(FIXES), bytes, FALSE));
    for (gsize i = 0; i < g_variant_n_children(all); i++) {
        g_autofree char *title = NULL;
        g_autoptr(GVariantIter) changes = NULL;
        guint32 kind = 0, finding = 0, cured = 0;
        g_variant_get_child(all, i, "(^ayuuua(ayay))", &title, &kind, &finding, &cured, &changes);
        const Fix fix = {arena_strdup(arena, title), kind,
                         finding < order->findings->len
                             ? g_array_index(order->findings, KeyedFinding, finding).finding
                             : NULL,
                         cured, decode_changes(changes, arena)};
        g_array_append_val(fixes, fix);
    }
    return fixes;
}
