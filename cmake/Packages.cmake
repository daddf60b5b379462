# What an installation holds beside the programs and the SDK, and how CPack makes the tarball and the .deb of it.

install(DIRECTORY examples DESTINATION share/pipewright PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/pipewright)
install(FILES README.md LICENSE DESTINATION share/doc/pipewright)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_NAME pipewright)
set(CPACK_PACKAGE_FILE_NAME pipewright-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Pipewright project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiler, sync checker and virtual NPU for Ascend kernels")
set(CPACK_PACKAGE_DESCRIPTION "Compiles PTO IR as ptoas does, proves the sync of kernels, and runs them
with a sanitizer and a timing model. It needs no board and no CANN install.")
set(CPACK_STRIP_FILES ON)
# Whatever the umask of the one who packs.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only `pipewright cc` needs a compiler.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | c++-compiler")

include(CPack)
