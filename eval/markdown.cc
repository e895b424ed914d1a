#include <cctype>

#include "common/error.h"
#include "common/run/machine.h"
#include "eval/pages.h"
#include "eval/rows.h"

namespace everyfloat {
namespace {

constexpr const char* kIntroduction = R"(# Accuracy

The worst error of each kernel, in units in the last place. A figure after ≥ comes from a sample, so
it is a lower bound. Wrong special values and flushed subnormals are not in the figure: the last
column counts the inputs with each fault. [evaluator.md](evaluator.md) defines them all.

Measured on {} by:

    {}
)";

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += std::iscntrl(static_cast<unsigned char>(c)) ? ' ' : c;
  }
  return escaped;
}

// The tiers for which dispatch picks the kernel.
std::string Role(const Accuracy& accuracy) {
  if (IsPeer(accuracy.name)) return "peer";
  std::string tiers;
  for (const ef_accuracy tier : {EF_ACCURACY_PRECISE, EF_ACCURACY_STANDARD, EF_ACCURACY_FAST}) {
    const ef_kernel* pick = nullptr;
    if (ef_kernel_select(accuracy.function.op, accuracy.function.type, tier, &pick) == EF_OK &&
        accuracy.name == pick->name) {
      tiers.append(tiers.empty() ? "" : ", ").append(ef_accuracy_name(tier));
    }
  }
  return tiers;
}

std::string RowOf(const Accuracy& accuracy, bool names_function) {
  std::string faults = accuracy.mishap;
  for (int i = 0; i < kNotMonotonic; ++i) {
    const uint64_t count = accuracy.Count(static_cast<Fault>(i));
    if (count == 0) continue;
    faults += fmt::format("{}{} {}", faults.empty() ? "" : ", ", kFaultNames[i].name, count);
  }
  const std::string worst = (accuracy.exhaustive ? "" : "≥ ") + UlpText(accuracy.MaxUlp());
  const Format format = Format::Of(accuracy.function.type);
  const std::string kernel = accuracy.name.substr(accuracy.name.find('/') + 1);
  return fmt::format("| {} | {} | {} | {} | {} | {} | {} |\n",
                     names_function ? ef_op_name(accuracy.function.op) : "",
                     Escaped(IsPeer(accuracy.name) ? kernel.substr(kernel.find('/') + 1) : kernel),
                     Role(accuracy), accuracy.mishap.empty() ? worst : "",
                     accuracy.bound ? fmt::format("{}", *accuracy.bound) : "",
                     accuracy.worst.Exists() ? format.Hex(accuracy.worst.input) : "", faults);
}

}  // namespace

std::string MarkdownReport(const std::vector<Accuracy>& results, const std::string& command) {
  const std::string machine = fmt::format("{} ({})", CpuKey(), Compiler());
  std::string page = fmt::format(kIntroduction, Escaped(CpuModel() + ", " + machine), command);
  const Accuracy* before = nullptr;
  for (const Accuracy& accuracy : results) {
    if (!before || before->function.type != accuracy.function.type) {
      page += fmt::format(
          "\n## {}\n\n| Function | Kernel | Tier | Worst ULP | Bound | At | Faults |\n"
          "| --- | --- | --- | ---: | ---: | --- | --- |\n",
          ef_type_name(accuracy.function.type));
    }
    page += RowOf(accuracy, !before || before->function != accuracy.function);
    before = &accuracy;
  }
  return page;
}

}  // namespace everyfloat
