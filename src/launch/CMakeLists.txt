pw_component(launch SDK USES pw_acl)
