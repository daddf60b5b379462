pw_component(launchable USES pw_dialect pw_emit pw_interp)
