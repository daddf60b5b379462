pw_component(sync USES pw_analysis pw_dialect pw_legalize)
