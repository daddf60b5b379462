#error "Pipewright does not have the SIMT API (simt_api/asc_simt.h)"
