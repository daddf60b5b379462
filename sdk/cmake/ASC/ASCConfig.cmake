# After find_package(ASC), a project can enable the language ASC: sources that `pipewright cc` builds.

get_filename_component(PIPEWRIGHT_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
# Plain C++ sources beside the kernels include acl/acl.h, and link ascendcl.
link_directories("${PIPEWRIGHT_PREFIX}/lib/pipewright")
list(APPEND CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${PIPEWRIGHT_PREFIX}/lib/pipewright/include")
