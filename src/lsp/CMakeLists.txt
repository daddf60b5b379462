pw_import_archives(pw_mlir_lsp MLIRLspServerLib MLIRLspServerSupportLib MLIRBytecodeWriter LLVMSupportLSP)
target_link_libraries(pw_mlir_lsp INTERFACE pw_mlir)

pw_component(lsp USES pw_cli pw_dialect pw_mlir_lsp)
target_link_libraries(pipewright PRIVATE pw_lsp)
# See Navigator.cpp.
target_link_options(pipewright PRIVATE LINKER:--wrap=_ZN4mlir6verifyEPNS_9OperationEb)
