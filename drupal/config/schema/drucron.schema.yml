# Text, so that "15m" is not cast to 15 seconds when it is saved.
drucron.duration:
  type: string
  label: 'Seconds, or a duration such as 15m or 2 hours'

# Not cast either, or "no" would be saved as true, and "five" as 0.
drucron.flag:
  type: ignore
  label: 'Yes or no'

drucron.number:
  type: ignore
  label: 'A whole number'

drucron.settings:
  type: config_object
  label: 'drucron thresholds'
  constraints:
    FullyValidatable: ~
    Callback:
      callback: ['Drupal\drucron\Job\ConfigCheck', 'validate']
      payload: settings
  mapping:
    native:
      type: drucron.flag
      label: 'Use a connection of its own on MySQL and MariaDB'
    hook_schedule:
      type: string
      label: 'When drucron:work runs the hooks that have no schedule of their own'
    lock_timeout:
      type: drucron.duration
      label: 'How long one hook or item may keep the next run out'
    dead_after:
      type: drucron.duration
      label: 'Silence after which a process is taken for dead'
    slow_after:
      type: drucron.duration
      label: 'When a hook or item has its stack recorded'
    retry_for:
      type: drucron.duration
      label: 'How long to retry while the database is out of reach'
    hook_time_limit:
      type: drucron.duration
      label: 'Time limit of a hook that has none of its own'
    item_time_limit:
      type: drucron.duration
      label: 'Time limit of an item whose queue has none of its own'
    max_deaths:
      type: drucron.number
      label: 'Processes that an item may end before it is set aside'
    prompt_attempts:
      type: drucron.number
      label: 'Failures of an item before its delays start to grow'
    backoff_start:
      type: drucron.duration
      label: 'First delay of a failing item'
    backoff_max:
      type: drucron.duration
      label: 'Longest delay of a failing item'
    requeue_tries:
      type: drucron.number
      label: 'Deliveries in one run of an item that keeps asking to be requeued'
    suspend_deadline:
      type: drucron.duration
      label: 'Age of a run from which no suspended queue is waited for'
    history_age:
      type: drucron.duration
      label: 'How long history is kept'
    history_count:
      type: drucron.number
      label: 'History entries kept for each job'

drucron.jobs:
  type: config_object
  label: 'drucron jobs'
  constraints:
    FullyValidatable: ~
  mapping:
    jobs:
      type: sequence
      label: 'Options by job id'
      orderby: key
      sequence:
        type: mapping
        label: 'Job'
        constraints:
          Callback:
            callback: ['Drupal\drucron\Job\ConfigCheck', 'validate']
            payload: job
        mapping:
          enabled:
            type: drucron.flag
            label: 'On'
            requiredKey: false
          schedule:
            type: string
            label: 'Schedule'
            requiredKey: false
          timezone:
            type: string
            label: 'Time zone of the schedule'
            requiredKey: false
          order:
            type: drucron.number
            label: 'Order'
            requiredKey: false
          time_limit:
            type: drucron.duration
            label: 'Time limit of the hook, or of one item'
            requiredKey: false
          budget:
            type: drucron.duration
            label: 'Working time of the queue in one run'
            requiredKey: false
          concurrency:
            type: drucron.number
            label: 'Processes that may work the queue at once'
            requiredKey: false
          rate:
            type: string
            label: 'Most items in a span of time, such as 100/m'
            requiredKey: false
          max_attempts:
            type: drucron.number
            label: 'Failures after which an item is set aside, or a scheduled job waits for its next time'
            requiredKey: false
          commit_each:
            type: drucron.flag
            label: 'Delete every item before the next starts'
            requiredKey: false
          backoff:
            # Text, or a list.
            type: ignore
            label: 'Waits between attempts, such as 10s, 1m, 10m'
            requiredKey: false
          unique:
            type: drucron.flag
            label: 'Work only one of identical items that are waiting'
            requiredKey: false
          atomic:
            type: drucron.flag
            label: 'Commit the writes of an item together with its deletion'
            requiredKey: false
