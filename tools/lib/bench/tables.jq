# Each table takes an array of samples, and gives a heading and a row for each of $names.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def median_of($name; value): map(select(.name == $name) | value) | if any then median else null end;
def over($base): if . and $base and $base > 0 then . / $base else null end;
def less($base): if . and $base then . - $base else null end;

def cell:
    if type == "number" then (if fabs < 100 then . * 100 | round / 100 else round end | tostring)
    else . // "-" end;
def aligned: map(cell | " " * (14 - length) + .) | join("");

# "x floor" and "x uftrace" compare added times.
def call_costs($names):
    median_of("untraced"; .ns) as $untraced
    | def added($name): median_of($name; .ns) | less($untraced);
    ["", "ns a call", "fastest", "slowest", "added ns", "x untraced", "x floor", "x uftrace",
     "bytes a call"],
    ($names[] as $name
     | added("floor") as $floor | added("uftrace") as $uftrace
     | [$name, median_of($name; .ns), (map(select(.name == $name).ns) | min, max), added($name),
        median_of($name; .ns) / $untraced, (added($name) | over($floor), over($uftrace)),
        median_of($name; select(.bytes > 0) | .bytes / .calls)]);

def pair_costs($names):
    ["", "unseen ns", "added ns", "least", "most", "added %"],
    ($names[] as $name
     | [$name, median_of($name; .unseen), median_of($name; .seen - .unseen),
        (map(select(.name == $name) | .seen - .unseen) | min, max),
        median_of($name; (.seen / .unseen - 1) * 100)]);

def thread_costs($names):
    def ns($name; $threads): median_of($name; select(.threads == $threads).ns);
    def added($name; $threads): ns($name; $threads) - ns("untraced"; $threads);
    ["", "threads", "ns a call", "x 1 thread", "added ns", "x 1 thread"],
    ($names[] as $name
     | (map(.threads) | unique[]) as $threads
     | added($name; 1) as $alone
     | [$name, $threads, ns($name; $threads), ns($name; $threads) / ns($name; 1),
        added($name; $threads), (added($name; $threads) | over($alone))]);

def start_costs($names):
    ["", "ms", "added ms"],
    ($names[] as $name
     | median_of($name; .us / 1000) as $ms
     | [$name, $ms, $ms - median_of("untraced"; .us / 1000)]);

def memory_costs($names):
    (map(.threads) | max) as $many
    | def kb($name; $threads): median_of($name; select(.threads == $threads).kb);
    def each($name): (kb($name; $many) - kb($name; 1)) / ($many - 1);
    ["", "kB, 1 thread", "added kB", "kB a thread", "added kB"],
    ($names[] as $name
     | [$name, kb($name; 1), kb($name; 1) - kb("untraced"; 1),
        each($name), each($name) - each("untraced")]);

# "x uftrace" compares rates. "x summary" compares times, a diff's with that of two summaries.
def reading_costs($names):
    ["", "seconds", "M calls/s", "peak MB", "x uftrace", "x summary"],
    ($names[] as $name
     | median_of($name; .us) as $us
     | (median_of("summary"; .us) * if $name | startswith("diff") then 2 else 1 end) as $summary
     | [$name, $us / 1e6, .[0].calls / $us, median_of($name; .kb / 1024),
        (median_of({print: "replay", summary: "report"}[$name]; .us) | over($us)), $us / $summary]);
