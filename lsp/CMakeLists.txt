file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_lsp STATIC ${sources})
target_link_libraries(clvet_lsp PUBLIC clvet_report)
