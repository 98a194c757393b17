/* Stands in for libFuzzer in an ordinary build: runs a harness once on each file named. */
#include "testcases/fuzz/fuzz.h"

int main(int count, char **paths)
{
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        g_autofree char *data = NULL;
        gsize size = 0;
        g_printerr("%s\n", paths[i]);
        REQUIRE(g_file_get_contents(paths[i], &data, &size, NULL));
        LLVMFuzzerTestOneInput((const uint8_t *)data, size);
    }
    return 0;
}
