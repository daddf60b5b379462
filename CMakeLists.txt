cmake_minimum_required(VERSION 3.25)
project(Pipewright VERSION 0.1.0 LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(StaticMlir)
include(Components)

# What `pipewright cc` builds against, below the build folder and an installation's prefix alike. It has a folder of its
# own, so that our headers never hide the vendor's from other builds.
set(PW_SDK_FOLDER lib/pipewright)

add_subdirectory(src)
add_subdirectory(sdk)
add_subdirectory(operators)
include(Packages)

option(BUILD_TESTING "Build the tests, which need GoogleTest and LLVM's test tools" ON)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
