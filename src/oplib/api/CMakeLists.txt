pw_component(op_api SDK USES pw_op_executor)
