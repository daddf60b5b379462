# pw_component(NAME [FLAT] [SDK] [USES target...]) builds the .cpp files under the current folder as the library pw_NAME;
# with FLAT, not those in its subfolders. With SDK it implements headers of sdk/, and is part of libpipewright.so.
# A component may call only what it USES. Those that use pw_dialect share one precompiled header of MLIR.
function(pw_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FLAT;SDK" "" USES)
  if(arg_FLAT)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(pw_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY PW_COMPONENTS pw_${name})
  target_include_directories(pw_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
  target_link_libraries(pw_${name} PUBLIC ${arg_USES})
  if(arg_SDK)
    set_property(GLOBAL APPEND PROPERTY PW_SDK_COMPONENTS pw_${name})
    # As system headers, since their names follow the vendor's and not our linter.
    target_include_directories(pw_${name} SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/sdk/include)
  endif()
  if(pw_dialect IN_LIST arg_USES OR pw_mlir IN_LIST arg_USES)
    target_precompile_headers(pw_${name} REUSE_FROM pw_mlir_headers)
    add_dependencies(pw_${name} pw_generated)
  endif()
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/MlirHeaders.cpp CONTENT "")
add_library(pw_mlir_headers OBJECT ${PROJECT_BINARY_DIR}/MlirHeaders.cpp)
target_link_libraries(pw_mlir_headers PRIVATE pw_mlir)
target_precompile_headers(pw_mlir_headers PRIVATE
  <llvm/ADT/TypeSwitch.h> <llvm/Support/FormatVariadic.h> <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h> <mlir/Dialect/SCF/IR/SCF.h> <mlir/IR/BuiltinOps.h>
  <mlir/IR/DialectImplementation.h> <mlir/IR/Matchers.h>)

# pw_tablegen(OUTPUT INPUT flag...) runs mlir-tblgen on a file of the current folder.
add_custom_target(pw_generated)
function(pw_tablegen output input)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${MLIR_TBLGEN} ${ARGN} -I ${MLIR_INCLUDE_DIR} -I ${PROJECT_SOURCE_DIR}/src --write-if-changed
            ${CMAKE_CURRENT_SOURCE_DIR}/${input} -o ${CMAKE_CURRENT_BINARY_DIR}/${output} -d ${output}.d
    DEPENDS ${input}
    DEPFILE ${output}.d)
  add_custom_target(pw_generate_${output} DEPENDS ${output})
  add_dependencies(pw_generated pw_generate_${output})
endfunction()
