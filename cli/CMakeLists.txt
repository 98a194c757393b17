file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../project/*.c ../driver/*.c ../report/*.c ../lsp/*.c
     ../runtime_verify/run/*.c)
list(APPEND sources ../runtime_verify/prepare.c ../runtime_verify/verify.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(clvet_cli STATIC ${sources})
target_link_libraries(clvet_cli PUBLIC clvet_rules clvet_verify PkgConfig::YAML)

add_executable(clvet main.c)
target_link_libraries(clvet PRIVATE clvet_cli)
