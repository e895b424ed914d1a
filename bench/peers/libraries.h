// The peers that choose their own ISA. Each gives an empty function for what it does not have.
#pragma once

#include <string>

#include "common/subject.h"

namespace everyfloat::peers {

using ArrayFunction = decltype(Subject::run);

ArrayFunction XnnpackOperator(Function function);
// The microkernel inside that operator, without its set-up or its flushing of subnormals.
ArrayFunction XnnpackMicrokernel(Function function);

ArrayFunction OneDnn(Function function);
std::string OneDnnVersion();

}  // namespace everyfloat::peers
