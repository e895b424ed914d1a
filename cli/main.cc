#include "cli/command.h"

#ifndef EF_PRESET_ARGUMENTS
#define EF_PRESET_ARGUMENTS
#endif

int main(int argc, char** argv) { return everyfloat::cli::Main(argc, argv, {EF_PRESET_ARGUMENTS}); }
