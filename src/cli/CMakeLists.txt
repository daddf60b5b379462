# Runs at every build, since clients key their caches on the version text; the file changes only with the sources.
add_custom_target(pw_version
  COMMAND ${CMAKE_COMMAND} -D SOURCE_DIR=${PROJECT_SOURCE_DIR} -D VERSION=${PROJECT_VERSION}
          -D OUTPUT=${CMAKE_CURRENT_BINARY_DIR}/Version.inc -P ${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake
  BYPRODUCTS Version.inc)

pw_component(cli FLAT USES pw_check pw_dialect pw_emit pw_legalize pw_plan pw_sync)
add_dependencies(pw_cli pw_version)

# Loading shared libraries would take longer than compiling a kernel.
check_linker_flag(CXX -static PIPEWRIGHT_HAS_STATIC_RUNTIME)
foreach(program pipewright ptoas)
  file(GLOB sources CONFIGURE_DEPENDS ${program}/*.cpp)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE pw_cli)
  if(PIPEWRIGHT_HAS_STATIC_RUNTIME)
    target_link_options(${program} PRIVATE -static)
  endif()
  install(TARGETS ${program})
endforeach()

# The commands that need the device are in pipewright/, so that ptoas does not link it.
target_link_libraries(pipewright PRIVATE pw_cc pw_interp pw_launchable pw_op_authoring pw_profile pw_simulate pw_validate)
target_precompile_headers(pipewright REUSE_FROM pw_mlir_headers)
