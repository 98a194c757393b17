pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)

# The runner must start on machines with neither LLVM nor GLib. It shares format/ with clvet.
file(GLOB sources CONFIGURE_DEPENDS format/*.c)
add_library(clvet_experiment_format STATIC ${sources})
target_link_libraries(clvet_experiment_format PUBLIC PkgConfig::JANSSON m)

file(GLOB sources CONFIGURE_DEPENDS runner/*.c)
add_executable(clvet-runner ${sources})
target_link_libraries(clvet-runner PRIVATE clvet_experiment_format PkgConfig::OPENCL)
install(TARGETS clvet-runner RUNTIME)

file(GLOB sources CONFIGURE_DEPENDS *.c run/*.c)
add_library(clvet_verify STATIC ${sources})
target_link_libraries(clvet_verify PUBLIC clvet_driver clvet_experiment_format)
add_dependencies(clvet_verify clvet-runner)

add_subdirectory(capture)
add_dependencies(clvet_verify clvet-layer)
target_include_directories(clvet_verify PUBLIC ${OPENCL_INCLUDE_DIRS})
