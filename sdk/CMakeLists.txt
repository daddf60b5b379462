set(sdk ${PROJECT_BINARY_DIR}/${PW_SDK_FOLDER})

get_property(components GLOBAL PROPERTY PW_SDK_COMPONENTS)
list(TRANSFORM components REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(pipewright_runtime SHARED ${objects})
target_link_libraries(pipewright_runtime PRIVATE ${components})
target_include_directories(pipewright_runtime SYSTEM INTERFACE include)
# It has threads and an exit handler, so it must never be unloaded.
target_link_options(pipewright_runtime PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(pipewright_runtime PROPERTIES OUTPUT_NAME pipewright LIBRARY_OUTPUT_DIRECTORY ${sdk})
add_dependencies(pipewright pipewright_runtime)

file(MAKE_DIRECTORY ${sdk})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${sdk}/include SYMBOLIC)
install(TARGETS pipewright_runtime DESTINATION ${PW_SDK_FOLDER})
install(DIRECTORY include DESTINATION ${PW_SDK_FOLDER})

# Linker scripts, so that a build that names the vendor's libraries gets ours.
foreach(name acl_rt ascendalog ascendc_runtime ascendcl c_sec error_manager graph_base nnopbase opapi platform profapi
             register runtime runtime_camodel tiling_api unified_dlog)
  file(CONFIGURE OUTPUT ${sdk}/lib${name}.so CONTENT "INPUT(-lpipewright)\n")
  install(FILES ${sdk}/lib${name}.so DESTINATION ${PW_SDK_FOLDER})
endforeach()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake)
foreach(package ASC Pipewright)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cmake/${package} ${PROJECT_BINARY_DIR}/lib/cmake/${package} SYMBOLIC)
endforeach()
install(DIRECTORY cmake DESTINATION lib)
