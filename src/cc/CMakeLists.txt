pw_component(cc USES pw_target pw_llvm)
set_source_files_properties(Toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  "PIPEWRIGHT_BUILD_CXX=\"${CMAKE_CXX_COMPILER}\";PIPEWRIGHT_SDK_FOLDER=\"${PW_SDK_FOLDER}\"")
