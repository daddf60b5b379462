pw_component(validate USES pw_cli pw_dialect pw_launchable pw_simulate)

# pw_embed(OUTPUT INPUT) writes a file's text as a C++ string literal.
function(pw_embed output input)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${input})
  file(READ ${input} text)
  file(CONFIGURE OUTPUT ${output} CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()

pw_embed(Summary.inc reports/summary.html)
pw_embed(HostMain.inc board/main.cpp.in)
pw_embed(PtoIsaPin.inc ${PROJECT_SOURCE_DIR}/pto-isa.pin)
