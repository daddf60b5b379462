# The library that python/pipewright loads with ctypes, so one build serves every Python and needs none of its headers.
set(package ${PROJECT_BINARY_DIR}/python/pipewright)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pipewright_python MODULE ${sources})
target_link_libraries(pipewright_python PRIVATE pw_cli pw_simulate)
target_precompile_headers(pipewright_python REUSE_FROM pw_mlir_headers)
# A Python process may hold another LLVM or an older C++ library, and neither must meet ours.
target_link_options(pipewright_python PRIVATE -static-libstdc++ LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
set_target_properties(pipewright_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} DEFINE_SYMBOL ""
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
# For the wheel.
install(TARGETS pipewright_python DESTINATION pipewright COMPONENT python EXCLUDE_FROM_ALL)

# So that `PYTHONPATH=build/python` is enough.
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/pipewright/*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
