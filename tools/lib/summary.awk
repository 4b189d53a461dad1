# Sums the lines "suite, passed, failed, skipped, note, seconds", and fails if a test did or none ran.

!($1 in passed) { order[++suites] = $1 }
{ passed[$1] += $2; failed[$1] += $3; skipped[$1] += $4; seconds[$1] += $6 }
{ all_passed += $2; all_failed += $3; all_skipped += $4 }
$5 != "" { notes = notes "*** " $1 ": " $5 "\n" }

END {
    printf "%-12s %7s %7s %7s %7s\n", "suite", "passed", "failed", "skipped", "seconds"
    for (i = 1; i <= suites; i++) {
        name = order[i]
        printf "%-12s %7d %7d %7d %7d\n", name, passed[name], failed[name], skipped[name], seconds[name]
    }
    printf "%s", notes
    if (all_passed + all_failed == 0)
        print "*** No test ran."
    printf "%d passed, %d failed, %d skipped\n", all_passed, all_failed, all_skipped
    exit (all_failed > 0 || all_passed == 0)
}
