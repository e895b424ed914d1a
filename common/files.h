// Reading and writing whole files. Failures throw Error.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace everyfloat {

// Refuses a file of more than `max_bytes`, without reading on.
std::string ReadFile(const std::string& path, size_t max_bytes);

// Call before long work, so that the work is not lost. Leaves nothing behind.
void CheckWritable(const std::string& path);

// Replaces the file atomically: a failure or a signal leaves the old one. A device or a pipe is
// written to directly.
void WriteFile(const std::string& path, std::string_view contents);

}  // namespace everyfloat
