#pragma once

namespace everyfloat {

// The commit that this program was built from, with "-dirty" after it if files had changed.
const char* Commit();

}  // namespace everyfloat
