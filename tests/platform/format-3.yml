# The tables and the configuration of format 3, which never change.
tables:
  drucron_owner:
    fields:
      id: {"type": "varchar", "length": 32, "binary": true, "not null": true}
      host: {"type": "varchar", "length": 255, "binary": true, "not null": true}
      pid: {"type": "int", "size": "big", "not null": true, "default": 0}
      started: {"type": "int", "size": "big", "not null": true, "default": 0}
      beat: {"type": "int", "size": "big", "not null": true, "default": 0}
      patience: {"type": "int", "size": "big", "not null": true, "default": 0}
      heartbeat: {"type": "int", "size": "big", "not null": true, "default": 0}
      stopping: {"type": "int", "size": "big", "not null": true, "default": 0}
      doubted: {"type": "int", "size": "big", "not null": true, "default": 0}
      lock_id: {"type": "varchar", "length": 64, "binary": true, "not null": false}
      rescuer: {"type": "varchar", "length": 32, "binary": true, "not null": false}
      run_lock: {"type": "int", "size": "big", "not null": false}
      cron_lock: {"type": "int", "size": "big", "not null": true, "default": 0}
      lock_until: {"type": "int", "size": "big", "not null": true, "default": 0}
      job: {"type": "varchar", "length": 300, "binary": true, "not null": false}
      slot: {"type": "int", "size": "big", "not null": false}
      job_since: {"type": "int", "size": "big", "not null": true, "default": 0}
      item: {"type": "varchar", "length": 64, "binary": true, "not null": false}
      announced: {"type": "varchar", "length": 64, "binary": true, "not null": false}
      fingerprint: {"type": "varchar", "length": 64, "binary": true, "not null": false}
      fair: {"type": "int", "size": "big", "not null": true, "default": 0}
      held_until: {"type": "int", "size": "big", "not null": true, "default": 0}
      since: {"type": "int", "size": "big", "not null": true, "default": 0}
      stack: {"type": "text", "size": "medium"}
      memory: {"type": "int", "size": "big", "not null": false}
      fence: {"type": "int", "size": "big", "not null": true, "default": 0}
      lease: {"type": "int", "size": "big", "not null": true, "default": 0}
      batch: {"type": "text", "size": "medium"}
      newest: {"type": "int", "size": "big", "not null": true, "default": 0}
    primary key: ["id"]
    unique keys: {"run_lock": ["run_lock"], "job_slot": ["job", "slot"], "job_item": ["job", "announced"]}
    mysql_engine: "InnoDB ROW_FORMAT=DYNAMIC"
  drucron_failure:
    fields:
      job: {"type": "varchar", "length": 300, "binary": true, "not null": true}
      item: {"type": "varchar", "length": 64, "binary": true, "not null": true}
      fingerprint: {"default": "", "type": "varchar", "length": 64, "binary": true, "not null": true}
      state: {"type": "varchar", "length": 16, "binary": true, "not null": true}
      attempts: {"type": "int", "size": "big", "not null": true, "default": 0}
      deaths: {"type": "int", "size": "big", "not null": true, "default": 0}
      delays: {"type": "int", "size": "big", "not null": true, "default": 0}
      conflicts: {"type": "int", "size": "big", "not null": true, "default": 0}
      error: {"type": "text", "size": "medium"}
      failed: {"type": "int", "size": "big", "not null": true, "default": 0}
      due: {"type": "int", "size": "big", "not null": true, "default": 0}
      witness: {"type": "varchar", "length": 32, "binary": true, "not null": false}
      payload: {"type": "blob", "size": "big"}
    primary key: ["job", "item"]
    mysql_engine: "InnoDB ROW_FORMAT=DYNAMIC"
  drucron_pace:
    fields:
      job: {"type": "varchar", "length": 300, "binary": true, "not null": true}
      next_start: {"type": "int", "size": "big", "not null": true, "default": 0}
      spacing: {"type": "int", "size": "big", "not null": true, "default": 0}
      suspended_until: {"type": "int", "size": "big", "not null": true, "default": 0}
      held_by: {"type": "varchar", "length": 300, "binary": true, "not null": false}
    primary key: ["job"]
    mysql_engine: "InnoDB ROW_FORMAT=DYNAMIC"
  drucron_distinct:
    fields:
      name: {"type": "varchar", "length": 255, "binary": true, "not null": true}
      up_to: {"type": "int", "size": "big", "not null": true, "default": 0}
      created: {"type": "int", "size": "big", "not null": true, "default": 0}
      digest: {"type": "varchar", "length": 16, "binary": true, "not null": true}
      but: {"type": "text", "size": "medium"}
      credit: {"type": "int", "size": "big", "not null": true, "default": 0}
    primary key: ["name"]
    mysql_engine: "InnoDB ROW_FORMAT=DYNAMIC"
  drucron_rotation:
    fields:
      job: {"type": "varchar", "length": 300, "binary": true, "not null": true}
      items: {"type": "text", "size": "medium"}
      head_start: {"type": "int", "size": "big", "not null": true, "default": 0}
    primary key: ["job"]
    mysql_engine: "InnoDB ROW_FORMAT=DYNAMIC"
  drucron_schedule:
    fields:
      job: {"type": "varchar", "length": 300, "binary": true, "not null": true}
      signature: {"type": "varchar", "length": 32, "binary": true, "not null": true}
      mark: {"type": "int", "size": "big", "not null": true, "default": 0}
    primary key: ["job"]
    mysql_engine: "InnoDB ROW_FORMAT=DYNAMIC"
  drucron_backlog:
    fields:
      sampled: {"type": "int", "size": "big", "not null": true, "default": 0}
      job: {"type": "varchar", "length": 300, "binary": true, "not null": true}
      ready: {"type": "int", "size": "big", "not null": true, "default": 0}
    primary key: ["sampled", "job"]
    mysql_engine: "InnoDB ROW_FORMAT=DYNAMIC"
  drucron_history:
    fields:
      id: {"type": "serial", "size": "big", "not null": true}
      job: {"type": "varchar", "length": 300, "binary": true, "not null": true}
      started: {"type": "int", "size": "big", "not null": true, "default": 0}
      microseconds: {"type": "int", "size": "big", "not null": true, "default": 0}
      outcome: {"type": "varchar", "length": 16, "binary": true, "not null": true}
      error: {"type": "text", "size": "medium"}
      stack: {"type": "text", "size": "medium"}
      memory: {"type": "int", "size": "big", "not null": true, "default": 0}
      host: {"type": "varchar", "length": 255, "binary": true, "not null": true}
      store: {"type": "varchar", "length": 16, "binary": true, "not null": false}
      succeeded: {"type": "int", "size": "big", "not null": true, "default": 0}
      failed: {"type": "int", "size": "big", "not null": true, "default": 0}
      postponed: {"type": "int", "size": "big", "not null": true, "default": 0}
      isolated: {"type": "int", "size": "big", "not null": true, "default": 0}
      messages: {"type": "text", "size": "medium"}
    primary key: ["id"]
    unique keys: {"job_started": ["job", "started", "id"]}
    mysql_engine: "InnoDB ROW_FORMAT=DYNAMIC"
config:
  drucron.settings:
    native: true
    hook_schedule: ''
    lock_timeout: 15m
    dead_after: 15s
    slow_after: 30s
    retry_for: 30s
    hook_time_limit: '0'
    item_time_limit: '0'
    max_deaths: 3
    prompt_attempts: 3
    backoff_start: 1m
    backoff_max: 1h
    requeue_tries: 5
    suspend_deadline: 4m
    history_age: 30d
    history_count: 100
  drucron.health:
    late_warning: 4h
    late_critical: 1d
    stuck_after: 5m
    stalled_after: 30m
    backlog_after: 15m
    pause_warning: 1h
    failures_warning: 1
    failures_critical: 3
  drucron.jobs:
    jobs:
      drucron_test_cron: { schedule: '0 0 29 feb *', timezone: Europe/Berlin }
      drucron_test_late_cron: { enabled: false }
      'queue:drucron_test:a': { max_attempts: 9, rate: 100/s, commit_each: true, backoff: 1m }
