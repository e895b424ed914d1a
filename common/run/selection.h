// Which rows a user has asked for.
#pragma once

#include <string>
#include <vector>

namespace everyfloat {

// The indices of the names that `filter` selects, as --benchmark_filter does: an extended regular
// expression, inverted by a leading '-'. Leaves out a name "<function>/<isa>/..." if that ISA is
// not available. Throws Error if the filter asks for such an ISA by name, or if nothing is left.
std::vector<size_t> SelectRows(const std::string& filter, const std::vector<std::string>& names);

}  // namespace everyfloat
