#include "tools/cltrace/run/top_finding.h"

#include <stdlib.h>

#include "decoder/diagnose/diagnose.h"
#include "decoder/diagnose/finding_output.h"

void tell_top_finding(const struct run_traces *traces)
{
    struct findings findings = {0};
    for (size_t i = 0; i < traces->own.count; i++) {
        struct trace *trace = trace_open(traces->own.items[i].path, TRACE_SILENT);
        if (trace) {
            free(diagnose_trace(trace, &findings));
            trace_close(trace);
        }
    }
    if (findings.list.count && findings.list.items[0]->severity == SEVERITY_ERROR) {
        const struct finding *top = findings.list.items[0];
        struct writer *out = writer_open(stderr);
        write_text(out, "cltrace: ");
        write_finding(out, top, traces->own.count > 1);
        writer_close(out);
        if (findings.list.count > 1 && findings.list.items[1]->severity != SEVERITY_NOTE)
            complain("for the other findings: cltrace diagnose %s", top->trace);
    }
    findings_free(&findings);
}
