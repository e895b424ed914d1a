// An Accuracy as text, for crossing from one process or machine to another.
#pragma once

#include <string>
#include <string_view>

#include "eval/accuracy.h"

namespace everyfloat {

std::string ToRecord(const Accuracy& accuracy);
Accuracy FromRecord(std::string_view record);  // Throws Error.

}  // namespace everyfloat
