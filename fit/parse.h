// Users' text to mathematics. None of it reaches Sollya's own parser, which can run commands.
#pragma once

#include <string>
#include <string_view>

#include "fit/expression.h"

namespace everyfloat::fit {

// Lower case, with a space for every kind of blank and none at the ends.
std::string Normalized(std::string_view text);

// The name of a function, or an expression in x.
Expression ParseFunction(std::string_view text);

// An expression without x: exact if it is rational, and otherwise good to the working precision.
Rational ParseConstant(std::string_view text);

// LOW:HIGH, rounded outward.
Domain ParseDomain(std::string_view text);

}  // namespace everyfloat::fit
