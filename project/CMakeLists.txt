file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_project STATIC ${sources})
target_link_libraries(clvet_project PUBLIC clvet_rules PkgConfig::YAML)
