file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_rules STATIC ${sources})
target_link_libraries(clvet_rules PUBLIC clvet_analyzer)
