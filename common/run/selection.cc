#include "common/run/selection.h"

#include <regex.h>

#include <optional>

#include "common/error.h"
#include "everyfloat.h"

namespace everyfloat {
namespace {

class Pattern {
 public:
  explicit Pattern(const std::string& text) {
    if (const int code = regcomp(&regex_, text.c_str(), REG_EXTENDED | REG_NOSUB)) {
      char cause[128];
      regerror(code, &regex_, cause, sizeof cause);
      throw Error("the filter '{}' is not a regular expression: {}", text, cause);
    }
  }
  Pattern(const Pattern&) = delete;
  ~Pattern() { regfree(&regex_); }

  bool FoundIn(const std::string& name) const {
    return regexec(&regex_, name.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t regex_;
};

std::optional<ef_isa> IsaOf(const std::string& name) {
  const size_t start = name.find('/') + 1;
  const std::string part = name.substr(start, name.find('/', start) - start);
  ef_isa isa;
  return ef_isa_from_name(part.c_str(), &isa) == EF_OK ? std::optional(isa) : std::nullopt;
}

void RefuseIfNamed(ef_isa isa, const std::string& filter) {
  if (filter.starts_with('-') || filter.find(ef_isa_name(isa)) == std::string::npos) return;
  throw Error("the filter '{}' asks for {}, which {}; `everyfloat list` shows what runs here",
              filter, ef_isa_name(isa),
              ef_isa_supported(isa) ? "EVERYFLOAT_MAX_ISA rules out" : "this CPU cannot run");
}

}  // namespace

std::vector<size_t> SelectRows(const std::string& filter, const std::vector<std::string>& names) {
  const bool inverted = filter.starts_with('-');
  const Pattern pattern(filter.empty() || filter == "all" ? "." : filter.substr(inverted ? 1 : 0));
  std::vector<size_t> selected;
  for (size_t i = 0; i < names.size(); ++i) {
    if (pattern.FoundIn(names[i]) == inverted) continue;
    if (const auto isa = IsaOf(names[i]); isa && !ef_isa_available(*isa)) {
      RefuseIfNamed(*isa, filter);
    } else {
      selected.push_back(i);
    }
  }
  if (!selected.empty()) return selected;
  for (int i = 0; i < EF_ISA_COUNT; ++i) {
    if (const auto isa = static_cast<ef_isa>(i); !ef_isa_available(isa)) RefuseIfNamed(isa, filter);
  }
  throw Error("the filter '{}' matches no row; --benchmark_list_tests alone lists them", filter);
}

}  // namespace everyfloat
