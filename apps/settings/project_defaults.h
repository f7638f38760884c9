#pragma once

#include "apps/job/job.h"
#include "bsp/project/project.h"

namespace q3kiln {

/// Sets in `request` the defaults of the project's dialect, and then those of its file's flags that the command has.
/// Throws Error, with the line, for a flag that is wrong for any command.
void applyDefaults(const Project& project, Request& request);

/// The job's `request` as it is when the project's defaults come before the user's flags.
template <class Kind>
Kind withDefaults(const Kind& request, const Project& project, const Job& job) {
    if (!job.requestOver || (project.dialect == Dialect::Quake3 && project.flags.empty() && !project.unitsPerMetre &&
                             project.scenes.empty()))
        return request;
    return std::get<Kind>(job.requestOver([&](Request& fresh) { applyDefaults(project, fresh); }));
}

} // namespace q3kiln
