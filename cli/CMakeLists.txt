file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(clvet_cli STATIC ${sources})
target_link_libraries(clvet_cli PUBLIC clvet_lsp)

add_executable(clvet main.c)
target_link_libraries(clvet PRIVATE clvet_cli)
