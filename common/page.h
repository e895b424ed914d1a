// One self-contained HTML page, with Chart.js and the style that all our pages share.
#pragma once

#include <string>
#include <string_view>

namespace everyfloat {

// `body` is our own markup, which may open with a <style>. Users' text goes only in `title` and
// `json`, which `script` finds as the constant DATA and must show through textContent.
std::string Page(std::string_view title, std::string_view body, std::string_view json,
                 std::string_view script);

}  // namespace everyfloat
