file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_report STATIC ${sources})
target_link_libraries(clvet_report PUBLIC clvet_verify)
