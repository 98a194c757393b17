/* The profiles against the macros that clang defines. */
#include "testcases/support/testing.h"

#include "analyzer/source/profile.h"

static void a_profile_leaves_no_macro_of_another_device(void **state)
{
    const Scratch *scratch = *state;
    for (const Profile *profile = profiles; profile < profiles + PROFILE_COUNT; profile++) {
        g_autoptr(GString) text = g_string_new(NULL);
        profile_write_macros(profile, text);
        const Outcome outcome = scratch_run(
            scratch,
            "'%s' -cc1 -triple spir64 -x cl -cl-std=CL3.0 -internal-isystem '%s' "
            "-finclude-default-header -fdeclare-opencl-builtins -E -dM '%s' | cut -d' ' -f2 | "
            "grep -E '^(cl_|cles_|__opencl_)'",
            CLVET_CLANG, CLVET_CLANG_HEADERS, scratch_write(scratch, "macros.cl", text->str));
        assert_contains(outcome.out, "cl_khr_byte_addressable_store");
        g_auto(GStrv) names = g_strsplit(outcome.out, "\n", -1);
        for (char **name = names; **name; name++)
            if (!profile_defines(profile, *name))
                fail_msg("clang leaves %s defined for %s", *name, profile->name);
    }
}

static void macros_are_matched_by_their_whole_name(G_GNUC_UNUSED void **state)
{
    assert_true(profile_defines(profile_named("nvidia", NULL), "__NV_CL_C_VERSION"));
    assert_true(profile_defines(profile_named("Intel", NULL), "cl_intel_subgroups"));
    assert_false(profile_defines(profile_named("least", NULL), "cl_khr_fp64"));
    assert_true(profile_decides("cl_khr_fp64"));
    assert_false(profile_decides("cl_khr_fp"));
    assert_false(profile_decides("khr_fp64"));
    assert_null(profile_named("voodoo", NULL));
}

static void a_real_device_has_what_it_lists(void **state)
{
    Arena *arena = ((Scratch *)*state)->arena;
    const Profile *device = profile_of_device(
        "OpenCL 2.1 CUDA", "cl_khr_fp16  cl_nv_device_attribute_query odd\n#name ", arena);
    assert_int_equal(device->version, 210);
    assert_true(profile_defines(device, "cl_khr_fp16"));
    assert_true(profile_defines(device, "__NV_CL_C_VERSION"));
    assert_false(profile_defines(device, "cl_khr_fp64"));
    assert_lacks(device->macros, "odd");
    assert_null(profile_of_device("", "", arena));
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(a_real_device_has_what_it_lists),
                                       SCRATCH_TEST(a_profile_leaves_no_macro_of_another_device),
                                       cmocka_unit_test(macros_are_matched_by_their_whole_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
