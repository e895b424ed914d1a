// Users' text to mathematics. None of it reaches Sollya's own parser, which can run commands.
#pragma once

#include <string_view>

#include "fit/expression.h"

namespace everyfloat::fit {

// The name of a function, or an expression in x.
Expression ParseFunction(std::string_view text);

// An expression without x: exact if it is rational, and otherwise good to the working precision.
Rational ParseConstant(std::string_view text);

// LOW:HIGH, rounded outward.
Domain ParseDomain(std::string_view text);

}  // namespace everyfloat::fit
