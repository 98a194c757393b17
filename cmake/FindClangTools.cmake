# Finds one LLVM installation: libclang, libLLVM, the clang program and its headers.
# Defines the target clvet_llvm. Set LLVM_CONFIG to choose among several.
find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config-22 llvm-config-21 llvm-config-20
             llvm-config REQUIRED)

foreach(query version bindir includedir libdir)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" CLVET_LLVM_MAJOR ${llvm_version})
if(CLVET_LLVM_MAJOR LESS 19)
  message(FATAL_ERROR "clvet needs LLVM 19 or later, but ${LLVM_CONFIG} is ${llvm_version}. "
                      "Run ./dev, or pass -DLLVM_CONFIG=PATH.")
endif()

find_program(CLVET_CLANG clang PATHS ${llvm_bindir} NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(llvm_library NAMES LLVM-${CLVET_LLVM_MAJOR} LLVM PATHS ${llvm_libdir}
             NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(clang_library clang PATHS ${llvm_libdir} NO_DEFAULT_PATH NO_CACHE REQUIRED)
execute_process(COMMAND ${CLVET_CLANG} -print-resource-dir OUTPUT_VARIABLE clang_resources
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(clvet_llvm INTERFACE)
target_include_directories(clvet_llvm SYSTEM INTERFACE ${llvm_includedir})
target_link_libraries(clvet_llvm INTERFACE ${clang_library} ${llvm_library})
target_compile_definitions(clvet_llvm INTERFACE
  CLVET_LLVM_MAJOR=${CLVET_LLVM_MAJOR}
  CLVET_CLANG="${CLVET_CLANG}"
  CLVET_CLANG_HEADERS="${clang_resources}/include")
