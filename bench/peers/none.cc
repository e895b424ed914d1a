#include "bench/peers/peers.h"

namespace everyfloat {

std::vector<Subject> Peers(Function /*function*/) { return {}; }

std::map<std::string, std::string> PeerVersions() { return {}; }

}  // namespace everyfloat
