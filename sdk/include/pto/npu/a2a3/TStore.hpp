// Kernels include this part of pto-isa by name.
#pragma once

#include "pto/pto-inst.hpp"
