// Sharing the machine with the rest of a parallel build, by GNU Make's jobserver protocol. The process has one slot
// of its own, and borrows a token for each further job. All of this is for the main thread.
#pragma once

#include <cstddef>

namespace shaderc_cook {

/// Joins the jobserver that MAKEFLAGS names, if it can be reached. Call it before opening any file, which might take
/// the number of a descriptor that Make named but did not pass on.
void join_jobserver();

/// Whether so many jobs may run at once, after borrowing what that takes. It never waits, and with no jobserver they
/// may.
bool claim_job_slots(std::size_t jobs);

/// Gives back every token that so many jobs do not need.
void keep_job_slots(std::size_t jobs);

}  // namespace shaderc_cook
