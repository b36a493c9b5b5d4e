// Tells one build of the engine from another. Snapshots and hashes hold within one build.
#pragma once

/// A digest of the engine's sources, as 32 hexadecimal digits. The command and the library have
/// the same one, whatever the compiler and its options.
const char *lz_build_identity(void);
