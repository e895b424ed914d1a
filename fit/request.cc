#include "fit/request.h"
#include "common/error.h"
#include "fit/fit.h"
#include "fit/stoppable.h"

namespace everyfloat::fit {

std::string Answer(const Request& request) {
  return RunStoppable(
      [&] {
        const Fit fit = Solve(request);
        const Certified& c = fit.best;
        std::string text;
        for (const bool in_denominator : {false, true}) {
          if (in_denominator && !c.approximation.IsRational()) break;
          const Polynomial& p =
              in_denominator ? c.approximation.denominator : c.approximation.numerator;
          std::string line;
          for (int k = 0; k < std::ssize(p); ++k) {
            if (p[k] == 0 && Vanishes(c.symmetry, {in_denominator, k})) continue;
            line += (line.empty() ? "" : ", ") + fit.type.Literal(p[k]);
          }
          text += "{" + line + "}\n";
        }
        return text + fmt::format("// {} error at most {}\n", request.error, Decimal(c.max_error));
      },
      request.time_limit);
}

}  // namespace everyfloat::fit
