/* Only names that a file uses and does not declare are declared, so its own stand-ins for other
 * devices meet no conflict. What each function does is in model/builtins.c. */
#include "analyzer/frontend/vendor_builtins.h"

#include <string.h>

#define INTEGERS "int uint long ulong"
#define WIDTHS(type) type " " type "2 " type "3 " type "4 " type "8 " type "16"

#define IF_READ_WRITE(function)                                                                    \
    "#ifdef __opencl_c_read_write_images\n__attribute__((overloadable)) " function ";\n#endif\n"

/* A copy of lines is a loop of plain copies that share an event. These are macros so that their
 * findings lie at the call. The function that they call takes offsets and a length in bytes. */
#define COPY_LINES                                                                                 \
    "event_t __attribute__((overloadable)) @(local void *, size_t, const global void *, size_t, "  \
    "size_t, event_t);\n"                                                                          \
    "event_t __attribute__((overloadable)) @(global void *, size_t, const local void *, size_t, "  \
    "size_t, event_t);\n"
#define COPY_LINE(to_plane, from_plane)                                                            \
    "for (size_t __y = 0; __y < (lines); __y++) __e = @(to, "                                      \
    "((to_at) + __y * (to_line)" to_plane ") * (size), from, "                                     \
    "((from_at) + __y * (from_line)" from_plane ") * (size), (count) * (size), __e); __e; })\n"

/* In `text`, '@' is the name, '$' is each of `types` in turn, and '~' is the part of the name that
 * the expression captures. A text with no newline is one overloaded function. */
static const struct {
    const char *names; /* a regular expression */
    const char *types;
    const char *text;
} declarations[] = {
    /* cl_khr_extended_async_copies */
    {"async_work_group_copy_2D2D", "",
     COPY_LINES "#define @(to, to_at, from, from_at, size, count, lines, from_line, to_line, event)"
                " ({ event_t __e = event; " COPY_LINE("", "")},
    {"async_work_group_copy_3D3D", "",
     COPY_LINES "#define @(to, to_at, from, from_at, size, count, lines, planes, from_line, "
                "from_plane, to_line, to_plane, event) ({ event_t __e = event; "
                "for (size_t __z = 0; __z < (planes); __z++) " COPY_LINE(" + __z * (to_plane)",
                                                                         " + __z * (from_plane)")},

    /* cl_khr_work_group_uniform_arithmetic */
    {"work_group_(?:reduce|scan_inclusive|scan_exclusive)_(?:and|or|xor|mul)", INTEGERS, "$ @($)"},
    {"work_group_(?:reduce|scan_inclusive|scan_exclusive)_mul", "half float double", "$ @($)"},
    {"work_group_(?:reduce|scan_inclusive|scan_exclusive)_logical_(?:and|or|xor)", "int", "$ @($)"},

    /* cl_amd_media_ops, cl_amd_media_ops2 and cl_amd_popcnt */
    {"amd_(?:bitalign|bytealign|lerp|sad|sadhi|msad|sadd|sadw|bfe)", WIDTHS("uint"),
     "$ @($, $, $)"},
    {"amd_bfe", "_ 2 3 4 8 16", "int$ @(int$, uint$, uint$)"},
    {"amd_bfm", WIDTHS("uint"), "$ @($, $)"},
    {"amd_(?:min|max|median)3", WIDTHS("int") " " WIDTHS("uint") " " WIDTHS("float"),
     "$ @($, $, $)"},
    {"amd_m?qsad", "_ 2 3 4 8 16", "ulong$ @(ulong$, uint$, ulong$)"},
    {"amd_pack", "", "uint @(float4)"},
    {"amd_sad4", "", "uint @(uint4, uint4, uint)"},
    {"amd_unpack[0-3]", "_ 2 3 4 8 16", "float$ @(uint$)"},
    {"popcnt", WIDTHS("int") " " WIDTHS("uint") " long ulong", "$ @($)"},

    /* Those of clang's builtins for AMD's GPUs that kernels use most */
    {"__builtin_amdgcn_(?:alignbit|alignbyte|perm|ubfe|sbfe)", "uint", "$ @($, $, $)"},
    {"__builtin_amdgcn_[su]dot[48]", "int", "$ @($, $, $, bool)"},
    {"__builtin_amdgcn_(?:rcp|rsq|sin|cos|fract)f", "float", "$ @($)"},
    {"__builtin_amdgcn_global_atomic_fadd_f32", "float", "$ @(volatile global $ *, $)"},
    {"__builtin_amdgcn_global_atomic_fadd_f64", "double", "$ @(volatile global $ *, $)"},

    /* cl_arm_integer_dot_product and cl_arm_core_id */
    {"arm_dot", "_ u", "$int @($char4, $char4)"},
    {"arm_dot_acc(?:_sat)?", "_ u", "$int @($char4, $char4, $int)"},
    {"arm_dot_acc", "_ u", "$int @($short2, $short2, $int)"},
    {"arm_get_core_id", "", "uint @(void)"},

    /* cl_intel_split_work_group_barrier. A scope is an enumeration, which converts. */
    {"intel_work_group_barrier_(?:arrive|wait)", "", "void @(cl_mem_fence_flags)"},
    {"intel_work_group_barrier_(?:arrive|wait)", "", "void @(cl_mem_fence_flags, uint)"},

// clang-format off
#define BLOCK_IO(suffix, type)                                                                     \
    {"intel_sub_group_block_read" suffix "(2|4|8|16|)", "global local", type "~ @(const $ " type " *)"}, \
    {"intel_sub_group_block_read" suffix "(2|4|8|16|)", "", type "~ @(read_only image2d_t, int2)"}, \
    {"intel_sub_group_block_read" suffix "(2|4|8|16|)", "", IF_READ_WRITE(type "~ @(read_write image2d_t, int2)")}, \
    {"intel_sub_group_block_write" suffix "(2|4|8|16|)", "", IF_READ_WRITE("void @(read_write image2d_t, int2, " type "~)")}, \
    {"intel_sub_group_block_write" suffix "(2|4|8|16|)", "global local", "void @($ " type " *, " type "~)"}, \
    {"intel_sub_group_block_write" suffix "(2|4|8|16|)", "", "void @(write_only image2d_t, int2, " type "~)"}, \
    {"intel_sub_group_block_prefetch" suffix "(?:2|4|8|16|)", "", "void @(const global " type " *)"}
    /* cl_intel_subgroups, with its extensions to other types and to local memory */
    BLOCK_IO("(?:_ui)?", "uint"), BLOCK_IO("_us", "ushort"), BLOCK_IO("_uc", "uchar"),
    BLOCK_IO("_ul", "ulong"),
#define SHUFFLED WIDTHS("int") " " WIDTHS("uint") " " WIDTHS("float") " " WIDTHS("short") " "      \
    WIDTHS("ushort") " " WIDTHS("char") " " WIDTHS("uchar") " long ulong half double"
    // clang-format on
    {"intel_sub_group_(?:shuffle|shuffle_xor|broadcast)", SHUFFLED, "$ @($, uint)"},
    {"intel_sub_group_shuffle_(?:up|down)", SHUFFLED, "$ @($, $, uint)"},

    /* cl_intel_bfloat16_conversions and cl_intel_subgroup_matrix_multiply_accumulate */
    {"intel_convert_bfloat16(\\d*)_as_ushort\\1", "", "ushort~ @(float~)"},
    {"intel_convert_as_bfloat16(\\d*)_float\\1", "", "float~ @(ushort~)"},
    {"intel_sub_group_i[48]_i[48]_matrix_mad_k(?:32|64)", "_ 2 4 8", "int$ @(int$, int8, int$)"},
    {"intel_sub_group_i[48]_i[48]_matrix_mad_k(?:32|64)", "_ 2 4 8", "int$ @(short$, int8, int$)"},
    {"intel_sub_group_(b?f16)_\\1_matrix_mad_k16", "_ 2 4 8", "float$ @(int$, int8, float$)"},
    {"intel_sub_group_(b?f16)_\\1_matrix_mad_k16", "_ 2 4 8", "float$ @(short$, int8, float$)"},

    /* cl_qcom_subgroup_shuffle, cl_qcom_dot_product8 and cl_qcom_bitreverse */
    {"qcom_sub_group_(?:shuffle_(?:up|down|xor)|shuffle_rotate_(?:up|down))",
     "char uchar short ushort " INTEGERS " half float", "$ @($, uint, uint, $)"},
    {"CLK_SUB_GROUP_SHUFFLE_WIDTH_(?:W4|W8|WAVE_SIZE)_QCOM", "", "#define @ 0u\n"},
    {"qcom_dot8_acc", "", "int @(uint, uint, int)"},
    {"qcom_udot8_acc", "", "uint @(uint, uint, uint)"},
    {"qcom_bitreverse", "", "uint @(uint)"},
};

/* The type "_" is an empty text. */
static void declare(GString *out, const char *text, const char *name, const char *type,
                    const char *captured)
{
    const bool is_function = !strchr(text, '\n');
    const char *guard = strcmp(type, "half") == 0     ? "cl_khr_fp16"
                        : strcmp(type, "double") == 0 ? "cl_khr_fp64"
                                                      : NULL;
    g_autoptr(GString) filled = g_string_new(text);
    g_string_replace(filled, "@", name, 0);
    g_string_replace(filled, "$", strcmp(type, "_") == 0 ? "" : type, 0);
    g_string_replace(filled, "~", captured ? captured : "", 0);
    if (guard)
        g_string_append_printf(out, "#ifdef %s\n", guard);
    g_string_append_printf(out, is_function ? "__attribute__((overloadable)) %s;\n" : "%s",
                           filled->str);
    if (guard)
        g_string_append(out, "#endif\n");
}

const char *vendor_builtin_declare(const char *name, Arena *arena)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(declarations); i++) {
        /* Most undeclared names are a host's macros, for which no expression need be compiled. */
        if (strncmp(name, declarations[i].names, 4) != 0)
            continue;
        g_autofree char *whole = g_strdup_printf("^%s$", declarations[i].names);
        g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, name, 0, &match))
            continue;
        g_autofree char *captured = g_match_info_fetch(match, 1);
        g_auto(GStrv) types =
            g_strsplit(*declarations[i].types ? declarations[i].types : "_", " ", 0);
        for (char **type = types; *type; type++)
            declare(out, declarations[i].text, name, *type, captured);
    }
    return out->len ? arena_strdup(arena, out->str) : NULL;
}
