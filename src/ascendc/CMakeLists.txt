pw_component(ascendc SDK USES pw_bridge)
