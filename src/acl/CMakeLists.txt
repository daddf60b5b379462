pw_component(acl SDK USES pw_bridge pw_profile ${CMAKE_DL_LIBS})
