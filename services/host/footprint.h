// Keeps a process's resident memory close to what it uses. A cluster has many processes, and each
// has spikes, such as a snapshot, whose memory the C library would otherwise keep for good.
#pragma once

/// Has large blocks go back to the system when they are freed. Processes that this one starts will
/// ask for huge pages, unless GLIBC_TUNABLES is set already. It affects the whole process, so it
/// is for `main`, and not for a game that embeds the engine.
void lz_footprint_limit(void);
