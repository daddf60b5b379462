// Writes a case as sources and data that a board's toolchain, or `pipewright cc`, can build and run.
#pragma once

#include "validate/Arguments.h"
#include "validate/board/Folder.h"

namespace pw::validate {

// `after` are the parameters as a run on one device left them. They give the sizes of the buffers that the case does
// not, and the outputs if it expects none. The functions of the entry get other names.
Error exportCase(const Case &exported, ModuleOp module, const interp::Entry &entry, const interp::Parameters &after,
                 const Folder &folder);

} // namespace pw::validate
