add_subdirectory(package)
add_subdirectory(executor)
add_subdirectory(api)
add_subdirectory(authoring)
