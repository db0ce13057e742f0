// toml++'s own code, which Debian ships only as a shared library.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
