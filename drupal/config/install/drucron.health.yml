late_warning: 4h
late_critical: 1d
stuck_after: 5m
stalled_after: 30m
backlog_after: 15m
pause_warning: 1h
failures_warning: 1
failures_critical: 3
