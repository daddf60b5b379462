pw_component(op_executor SDK USES pw_launch pw_op_package)
