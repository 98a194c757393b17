# Programs for `clvet run` to watch. Like a user's, they are built without sanitizers.
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
add_compile_options(-fno-sanitize=all)
add_link_options(-fno-sanitize=all -pthread)

add_executable(host host.c)
target_link_libraries(host PRIVATE PkgConfig::OPENCL)
add_dependencies(test_run host)
target_compile_definitions(test_run PRIVATE HOSTS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# Without CLBlast the project still builds, and the test that needs it fails.
pkg_check_modules(CLBLAST IMPORTED_TARGET clblast)
if(CLBLAST_FOUND)
  add_executable(gemm gemm.c)
  target_link_libraries(gemm PRIVATE PkgConfig::CLBLAST PkgConfig::OPENCL)
  add_dependencies(test_run gemm)
endif()
