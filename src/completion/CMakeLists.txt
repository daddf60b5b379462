# Each script is installed where its shell looks for it, and `pipewright completion` prints it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS words.awk)
file(READ words.awk WORDS_AWK)

function(pw_completion source)
  configure_file(${source} ${source} @ONLY)
  file(READ ${CMAKE_CURRENT_BINARY_DIR}/${source} script)
  file(CONFIGURE OUTPUT ${source}.inc CONTENT "R\"script(@script@)script\"\n" @ONLY)
  foreach(path IN LISTS ARGN)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET path FILENAME name)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${source} DESTINATION share/${folder} RENAME ${name})
  endforeach()
endfunction()

pw_completion(bash.sh bash-completion/completions/pipewright bash-completion/completions/ptoas)
# Debian's zsh looks in the first below /usr, and others in the second.
pw_completion(zsh.zsh zsh/vendor-completions/_pipewright zsh/site-functions/_pipewright)
pw_completion(fish.fish fish/vendor_completions.d/pipewright.fish fish/vendor_completions.d/ptoas.fish)
