# Language level, warnings, and the tools that keep rebuilds short.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
add_link_options(-Wl,--gc-sections)
# Any component may be part of a shared library, which exports only what the headers of sdk/ declare. Programs get the
# same flags, so that they share the precompiled header.
add_compile_options(-fPIC -fvisibility=hidden -fvisibility-inlines-hidden)

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld PIPEWRIGHT_HAS_LLD)
if(PIPEWRIGHT_HAS_LLD)
  add_link_options(-fuse-ld=lld)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Without this sloppiness ccache skips every file that uses the precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
