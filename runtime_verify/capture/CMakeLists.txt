# The layer is loaded into programs that were built without sanitizers, so it has none either.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(clvet-layer MODULE ${sources})
set_target_properties(clvet-layer PROPERTIES
  C_VISIBILITY_PRESET hidden PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(clvet-layer PRIVATE ${OPENCL_INCLUDE_DIRS})
target_compile_options(clvet-layer PRIVATE -fno-sanitize=all)
# A loader that unloads its layers must not take the hooks away from another one.
target_link_options(clvet-layer PRIVATE -fno-sanitize=all -pthread -Wl,-z,nodelete)
target_link_libraries(clvet-layer PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS clvet-layer LIBRARY DESTINATION lib/clvet)
