# Tells lit.cfg.py and the scripts where this build's tools are.
cmake_path(GET MLIR_TBLGEN PARENT_PATH llvm_bin)
find_program(FILECHECK FileCheck HINTS ${llvm_bin} ${llvm_bin}/../libexec/llvm REQUIRED)
find_program(LIT lit HINTS ${llvm_bin} REQUIRED)
find_program(LLVM_TBLGEN llvm-tblgen HINTS ${llvm_bin} REQUIRED)
file(CONFIGURE OUTPUT tools.json CONTENT [[
{"FileCheck": "${FILECHECK}", "cmake": "${CMAKE_COMMAND}", "cxx": "${CMAKE_CXX_COMPILER}", "lit": "${LIT}",
 "llvm-tblgen": "${LLVM_TBLGEN}", "mlir-include": "${MLIR_INCLUDE_DIR}"}
]])

add_subdirectory(unit)
add_subdirectory(runtime)
add_subdirectory(oplib)
add_subdirectory(random)
add_subdirectory(reference)
add_subdirectory(fuzz)
