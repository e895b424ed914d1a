// The ways to evaluate an approximation.
#pragma once

#include <string_view>
#include <vector>

#include "fit/approximation.h"
#include "fit/graph.h"

namespace everyfloat::fit {

struct Scheme {
  std::string_view name;
  Graph graph;
};

// All that apply. In exact arithmetic each computes the approximation exactly. Where a scheme has
// choices, it makes the cheapest whose constants `type` can hold.
std::vector<Scheme> SchemesFor(const Approximation& approximation, const Type& type);

}  // namespace everyfloat::fit
