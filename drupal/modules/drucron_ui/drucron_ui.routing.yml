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
