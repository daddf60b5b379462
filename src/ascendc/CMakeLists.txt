pw_component(ascendc SDK USES pw_acl pw_bridge)
# Its own formulas must compute as those of isa do.
target_compile_options(pw_ascendc PRIVATE $<TARGET_PROPERTY:pw_isa,COMPILE_OPTIONS>)
