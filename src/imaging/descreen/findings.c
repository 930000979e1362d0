/* What descreening did, in words. */
#include "imaging/descreen/subject.h"

#include <math.h>
#include <stdio.h>

static void name_pattern(const imaging_findings *found, char *text, size_t size)
{
    const size_t peaks = found->peaks - found->grain, screens = found->screens - found->grain;
    const char *plural = peaks == 1 ? "" : "s", *grain = found->grain ? "grain, and " : "";
    if (screens > 1)
        snprintf(text, size, "%s%zu halftone screens with %zu peaks", grain, screens, peaks);
    else if (found->halftone)
        snprintf(text, size, "%sa halftone screen with %zu peak%s", grain, peaks, plural);
    else if (found->lines > 0)
        snprintf(text, size, "%s", found->lines > 1 ? "a grid of thin lines" : "thin lines");
    else if (found->bands == found->peaks)
        snprintf(text, size, "%zu set%s of bands", found->bands, plural);
    else
        snprintf(text, size, "%s%zu peak%s", found->bands > 0 ? "bands and " : "",
                 found->peaks - found->bands, found->peaks - found->bands == 1 ? "" : "s");
}

void imaging_findings_text(const imaging_findings *findings, const char *strength,
                           char text[IMAGING_FINDINGS_TEXT])
{
    const imaging_point at = findings->peaks > 0 ? findings->strongest : findings->kept;
    const double frequency = hypot(at.fx, at.fy);
    char name[80], doubt[80] = "";
    name_pattern(findings, name, sizeof name);
    if (findings->doubtful)
        snprintf(doubt, sizeof doubt, "; if it is part of the subject, %s%g keeps it", strength,
                 IMAGING_CAUTIOUS);
    if (findings->grain && findings->screens == 1)
        snprintf(text, IMAGING_FINDINGS_TEXT, "removed the grain of a picture in two levels%s",
                 doubt);
    else if (findings->peaks > 0)
        snprintf(text, IMAGING_FINDINGS_TEXT,
                 "removed %s; the strongest is at %.4f,%.4f (%.2fpx)%s", name, at.fx, at.fy,
                 1 / frequency, doubt);
    else if (frequency > 0)
        snprintf(text, IMAGING_FINDINGS_TEXT,
                 "the pattern at %.4f,%.4f (%.2fpx) may be part of the subject, so the picture is "
                 "unchanged; %s%d removes it",
                 at.fx, at.fy, 1 / frequency, strength, IMAGING_FORCEFUL);
    else
        snprintf(text, IMAGING_FINDINGS_TEXT,
                 "nothing was found: no periodic pattern stands out, so the picture is unchanged");
}
