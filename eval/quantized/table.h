// `everyfloat table`: a plan's outputs, inputs ascending, for use without this library.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

enum class TableFormat {
  kC,       // An array.
  kKernel,  // A freestanding C99 file with a function that applies the plan.
  kJson,
  kRaw,  // Little-endian.
};

struct TableOptions {
  TableFormat format = TableFormat::kC;
  std::string name;  // Of the array or function. Empty for one such as s8_sigmoid.
  // Stands for the outputs of codes outside the domain. An array and raw bytes cannot do without
  // it, if there are such codes.
  std::optional<int32_t> fill;
};

// Throws Error.
std::string ExportTable(const ef_quantized_spec& spec, const TableOptions& options);

}  // namespace everyfloat::quantized
