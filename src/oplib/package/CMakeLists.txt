pw_component(op_package USES pw_llvm)
target_include_directories(pw_op_package SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/sdk/include)
