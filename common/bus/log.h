// What a process tells its operator. It never carries the story's events: those go to the trace.
#pragma once

#include "base/diags.h"

#include <stdio.h>

typedef enum lz_log_level {
    LZ_LOG_ERROR,   // The run cannot go on, or someone must act.
    LZ_LOG_WARNING, // Something went wrong and is being put right.
    LZ_LOG_INFO,    // A change in the cluster.
    LZ_LOG_DEBUG,
    LZ_LOG_LEVELS
} lz_log_level;

typedef enum lz_log_format {
    LZ_LOG_PLAIN,   // For a terminal: the message, after its level unless that is info.
    LZ_LOG_STAMPED, // The time, level, source and process id, then the message.
    LZ_LOG_JSON,
    LZ_LOG_FORMATS
} lz_log_format;

/// A plain value with nothing to free. A zeroed one, or a NULL pointer to one, logs nothing.
typedef struct lz_log {
    FILE *out;
    const char *source; // A service's name, or "launcher". Borrowed.
    lz_log_level level;
    lz_log_format format;
} lz_log;

/// A log on standard error, as LAZZI_LOG_LEVEL and LAZZI_LOG_FORMAT say. A process's children
/// therefore log as it does.
lz_log lz_log_make(const char *source);

/// Sets those two variables, each unless it is given as NULL. Call it before there are threads.
/// Returns false after reporting if either, given or inherited, has a value that means nothing.
bool lz_log_configure(const char *level, const char *format, lz_diags *diags);

/// Writes one whole line, from any thread. Give the message no line end. Control characters in it
/// are escaped, so that a peer's text cannot forge a line.
void lz_log_write(const lz_log *log, lz_log_level level, const char *format, ...) LZ_PRINTF(3, 4);

/// Writes each diagnostic as an error or a warning.
void lz_log_diags(const lz_log *log, const lz_diags *diags);
