/* `clvet devices`: lists what --verify and compare would run on. */
#include "cli/command_line.h"
#include "cli/commands.h"
#include "report/output.h"
#include "runtime_verify/bench.h"

#include <string.h>

static void append_device(GString *out, const json_t *device, Arena *arena)
{
    const char *about =
        json_object_get(device, "problem")
            ? arena_printf(arena, "unusable: %s", field_text(device, "problem"))
            : arena_printf(arena, "%s, driver %s, %s", field_text(device, "type"),
                           field_text(device, "driver"), field_text(device, "language"));
    append_printable_line(out,
                          arena_printf(arena, "%d  %s (%s)", (int)field_number(device, "number"),
                                       device_title(device, arena), g_strchomp((char *)about)));
}

int command_devices(char **arguments)
{
    g_autofree char *format = NULL;
    const GOptionEntry entries[] = {{"format", 0, 0, G_OPTION_ARG_STRING, &format,
                                     "The list's format; text by default", "text|json"},
                                    {0}};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const CommandLine command = {"clvet devices", NULL,
                                 "List the OpenCL devices that clvet can run kernels on.",
                                 .entries = entries};
    g_auto(GStrv) operands = command_line_parse(&command, arguments, &error);
    if (!operands)
        return output_error("%s", error->message);
    const bool is_json = g_strcmp0(format, "json") == 0;
    if (*operands || (format && !is_json && strcmp(format, "text") != 0))
        return output_error("'clvet devices' takes only --format text or --format json");
    json_t *answer = bench_run(&BENCH_DEFAULT, arena_json(arena, json_array()), arena, &error);
    if (!answer)
        return output_error("%s", error->message);
    const json_t *devices = json_object_get(answer, "devices");
    g_autoptr(GString) out =
        g_string_new(is_json || json_array_size(devices) ? "" : NO_DEVICE_ADVICE "\n");
    json_object_del(answer, "rows");
    if (is_json)
        format_json_dump(answer, out);
    for (size_t i = 0; i < json_array_size(devices) && !is_json; i++)
        append_device(out, json_array_get(devices, i), arena);
    return output_text(out);
}
