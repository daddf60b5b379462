find_package(GTest CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(OperatorTests ${sources})
target_link_libraries(OperatorTests PRIVATE pw_op_executor GTest::gmock_main)
target_compile_definitions(OperatorTests PRIVATE "PUBLIC_PACKAGES=\"${PROJECT_SOURCE_DIR}/../shared/opp\"")
target_compile_options(OperatorTests PRIVATE -O0)
target_precompile_headers(OperatorTests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
# Beside the unit tests, where lit finds it.
set_target_properties(OperatorTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit)
