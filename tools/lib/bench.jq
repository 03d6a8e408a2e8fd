# Turns one workload's samples into a row for each recorder that is named as an argument.
# "x floor" and "x uftrace" compare added times.
def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def ratio($base): if $base > 0 then . / $base * 100 | round / 100 else "-" end;

group_by(.recorder)
| map({key: .[0].recorder, value: {
    ns: map(.ns) | median, fastest: map(.ns) | min, slowest: map(.ns) | max,
    bytes: map(.bytes / .calls) | median}})
| from_entries
| .untraced.ns as $untraced
| map_values(.added = .ns - $untraced)
| . as $all
| $ARGS.positional[] as $name
| $all[$name]
| [$name, .ns, .fastest, .slowest, .added, .ns / $untraced,
   (.added | ratio($all.floor.added), ratio($all.uftrace.added)), .bytes]
| @tsv
