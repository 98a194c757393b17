file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_driver STATIC ${sources})
target_link_libraries(clvet_driver PUBLIC clvet_project)
