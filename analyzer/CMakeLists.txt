file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_analyzer STATIC ${sources})
target_link_libraries(clvet_analyzer PUBLIC PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::Z3 clvet_llvm m)
