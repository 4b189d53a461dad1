drucron_ui.overview:
  path: '/admin/config/system/cron/drucron'
  defaults:
    _controller: '\Drupal\drucron_ui\Controller\OverviewController::page'
    _title: 'Jobs and queues'
  requirements:
    _permission: 'view drucron+administer drucron'

drucron_ui.job:
  path: '/admin/config/system/cron/drucron/job/{job}'
  defaults:
    _controller: '\Drupal\drucron_ui\Controller\JobController::page'
    _title: 'Job'
  requirements:
    _permission: 'view drucron+administer drucron'

drucron_ui.queue:
  path: '/admin/config/system/cron/drucron/queue/{queue}'
  defaults:
    _controller: '\Drupal\drucron_ui\Controller\QueueController::page'
    _title: 'Queue'
  requirements:
    _permission: 'view drucron+administer drucron'

drucron_ui.job_settings:
  path: '/admin/config/system/cron/drucron/job/{job}/settings'
  defaults:
    _form: '\Drupal\drucron_ui\Form\JobForm'
    _title: 'Settings'
  requirements:
    _permission: 'view drucron+administer drucron'

drucron_ui.preview:
  path: '/admin/config/system/cron/drucron/job/{job}/preview'
  defaults:
    _controller: '\Drupal\drucron_ui\Controller\PreviewController::preview'
  methods: [POST]
  requirements:
    _permission: 'administer drucron'

drucron_ui.item:
  path: '/admin/config/system/cron/drucron/queue/{queue}/item/{item}'
  defaults:
    _controller: '\Drupal\drucron_ui\Controller\ItemController::page'
    _title: 'Item'
  requirements:
    _permission: 'view drucron+administer drucron'

drucron_ui.discard:
  path: '/admin/config/system/cron/drucron/queue/{queue}/discard'
  defaults:
    _form: '\Drupal\drucron_ui\Form\DiscardForm'
    _title: 'Discard items'
  requirements:
    _permission: 'administer drucron'

drucron_ui.empty:
  path: '/admin/config/system/cron/drucron/queue/{queue}/empty'
  defaults:
    _form: '\Drupal\drucron_ui\Form\EmptyForm'
    _title: 'Empty the queue'
  requirements:
    _permission: 'administer drucron'

drucron_ui.group:
  path: '/admin/config/system/cron/drucron/group/{id}/{action}'
  defaults:
    _form: '\Drupal\drucron_ui\Form\GroupForm'
    _title: 'Close or cancel the group'
  requirements:
    _permission: 'administer drucron'
    _module_dependencies: 'drucron_enqueue'
    id: '\d{1,18}'
    action: 'close|cancel'

drucron_ui.help:
  path: '/admin/config/system/cron/drucron/help'
  defaults:
    _controller: '\Drupal\drucron_ui\Controller\HelpController::page'
    _title: 'Help with findings'
  requirements:
    _permission: 'view drucron+administer drucron'

drucron_ui.act:
  path: '/admin/config/system/cron/drucron/act/{action}/{job}'
  defaults:
    _controller: '\Drupal\drucron_ui\Controller\ActionController::act'
  requirements:
    _permission: 'administer drucron'
    _csrf_token: 'TRUE'
    action: 'run|pause|resume|enable|unlock|retry'
