pw_component(op_authoring FLAT USES pw_cc pw_emit pw_op_package)

# What `pipewright op new` writes.
file(GLOB_RECURSE templates RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/project CONFIGURE_DEPENDS project/*)
set(rows)
foreach(template IN LISTS templates)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS project/${template})
  file(READ project/${template} text)
  string(APPEND rows "{\"${template}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT Templates.inc CONTENT "@rows@" @ONLY)
