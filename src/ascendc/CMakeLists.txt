pw_component(ascendc SDK USES pw_acl pw_bridge)
