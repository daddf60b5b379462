find_package(GTest CONFIG REQUIRED)

set(PIPEWRIGHT_FOR_TESTS pipewright CACHE STRING "What builds the kernels, where this build is for the runtime alone")
set(kernels ${CMAKE_CURRENT_BINARY_DIR}/kernels.so)
add_custom_command(
  OUTPUT ${kernels}
  COMMAND ${PIPEWRIGHT_FOR_TESTS} cc -shared ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/kernels.cpp -MD -MF ${kernels}.d -o ${kernels}
  DEPENDS ${PIPEWRIGHT_FOR_TESTS} Inputs/kernels.cpp
  DEPFILE ${kernels}.d)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(RuntimeTests ${sources} ${kernels})
target_link_libraries(RuntimeTests PRIVATE pipewright_runtime GTest::gmock_main ${CMAKE_DL_LIBS})
target_compile_definitions(RuntimeTests PRIVATE "KERNELS=\"${kernels}\"")
target_compile_options(RuntimeTests PRIVATE -O0)
target_precompile_headers(RuntimeTests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
# Beside the unit tests, where lit finds it. Spy.cpp stands in front of the runtime's functions, so it exports its own.
set_target_properties(RuntimeTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit ENABLE_EXPORTS ON)
