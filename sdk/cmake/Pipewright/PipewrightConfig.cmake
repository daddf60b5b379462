# For find_package(Pipewright), after project(). docs/cc.md describes it.

include("${CMAKE_CURRENT_LIST_DIR}/../ASC/ASCConfig.cmake")
enable_language(ASC)

if(NOT TARGET Pipewright::runtime)
  add_library(Pipewright::runtime SHARED IMPORTED)
  set_target_properties(Pipewright::runtime PROPERTIES
    IMPORTED_LOCATION "${PIPEWRIGHT_PREFIX}/lib/pipewright/libpipewright.so"
    INTERFACE_INCLUDE_DIRECTORIES "${PIPEWRIGHT_PREFIX}/lib/pipewright/include")
endif()

# pipewright_add_kernels(TARGET source... [FLAGS flag...]) adds sources that `pipewright cc` builds to a target.
function(pipewright_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" FLAGS)
  target_sources(${target} PRIVATE ${arg_UNPARSED_ARGUMENTS})
  set_source_files_properties(${arg_UNPARSED_ARGUMENTS} TARGET_DIRECTORY ${target}
                              PROPERTIES LANGUAGE ASC COMPILE_OPTIONS "${arg_FLAGS}")
endfunction()

# pipewright_add_executable(NAME source... [FLAGS flag...]) is `pipewright cc source... flag... -o NAME`.
function(pipewright_add_executable name)
  add_executable(${name})
  pipewright_add_kernels(${name} ${ARGN})
endfunction()
