// The forms in which a fit is shown.
#pragma once

#include <string>

#include "fit/fit.h"

namespace everyfloat::fit {

std::string ToTable(const Request& request, const Fit& fit);
std::string ToHex(const Request& request, const Fit& fit);
std::string ToC(const Request& request, const Fit& fit);

std::string ToJson(const Request& request, const Fit& fit);
std::string ToReport(const Request& request, const Fit& fit);

// "sigmoid on [-8, 8]"
std::string Title(const Request& request);
// "absolute error", "relative error times x^2"
std::string ErrorName(const Request& request);
const char* SymmetryName(Symmetry symmetry);

}  // namespace everyfloat::fit
