pw_component(simulate USES pw_dialect pw_interp pw_profile)
