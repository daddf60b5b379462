#!/bin/sh
# usage: works.sh PREFIX
# Compiles and runs an example with what is installed under the prefix, and with nothing else on the PATH.
set -eu

softmax=$1/share/pipewright/examples/softmax.pto
env -i "$1/bin/ptoas" "$softmax" --enable-insert-sync | grep -q 'AICORE void softmax('
env -i "$1/bin/pipewright" run "$softmax" --enable-insert-sync --scalars 8 --json - | grep -q '"verdict": "clean"'
env -i "$1/bin/pipewright" op list | grep -q SoftmaxV2
test -f "$1/lib/pipewright/libpipewright.so"
test -f "$1/share/bash-completion/completions/ptoas"

# A package holds its own files, and needs no LLVM or Boost.
test -z "$(find "$1/lib/pipewright" "$1/share" -type l)"
if find "$1" -type f \( -name ptoas -o -name pipewright -perm -u+x -o -name 'libpipewright*.so' \) -exec ldd {} + 2>&1 |
  grep -iE '^\s.*(llvm|mlir|boost|not found)'; then
  exit 1
fi
