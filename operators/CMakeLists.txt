# The built-in operators are an ordinary project, which our own command builds.
set(package ${PROJECT_BINARY_DIR}/${PW_SDK_FOLDER}/opp/built-in)
file(GLOB sources CONFIGURE_DEPENDS op_host/* op_kernel/*)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/include/pipewright/* ${PROJECT_SOURCE_DIR}/sdk/include/pto/*
     ${PROJECT_SOURCE_DIR}/sdk/include/exe_graph/* ${PROJECT_SOURCE_DIR}/sdk/include/register/*)

# The command itself is no dependence, since its version changes with every commit.
add_custom_command(
  OUTPUT ${package}/pipewright-package.json
  COMMAND pipewright op build ${CMAKE_CURRENT_SOURCE_DIR} -o ${package} --no-aclnn -Wall -Wextra -Wno-unused-parameter
          -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
  DEPENDS ${sources} ${headers} pw_cc pw_op_authoring
  COMMENT "Building the built-in operators"
  VERBATIM)
add_custom_target(pipewright_operators ALL DEPENDS ${package}/pipewright-package.json)
install(DIRECTORY ${package} DESTINATION ${PW_SDK_FOLDER}/opp)
