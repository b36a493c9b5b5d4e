// Keeps a process's resident memory close to what it uses. A cluster has many processes, and each
// has spikes, such as a snapshot, whose memory the C library would otherwise keep for good.
#pragma once

#include "story/story.h"
#include "wire/mail.h"

/// Has large blocks go back to the system when they are freed. Processes that this one starts will
/// ask for huge pages, unless GLIBC_TUNABLES is set already. It affects the whole process, so it
/// is for `main`, and not for a game that embeds the engine.
void lz_footprint_limit(void);

/// For a process that runs only this service: declines huge pages if they would gain it nothing.
void lz_footprint_suit(lz_service service);

/// Frees the parts of a worker's story that its service never reads.
void lz_footprint_shed(lz_story *story, lz_service service);

/// Gives the system back the memory that is free, after a spike. It takes a few milliseconds.
void lz_footprint_trim(void);
