pw_component(bridge SDK USES pw_isa)
