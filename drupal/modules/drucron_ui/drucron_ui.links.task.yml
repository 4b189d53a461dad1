drucron_ui.cron_settings:
  title: 'Settings'
  route_name: system.cron_settings
  base_route: system.cron_settings
drucron_ui.overview:
  title: 'Jobs and queues'
  route_name: drucron_ui.overview
  base_route: system.cron_settings
  weight: 1
drucron_ui.job:
  title: 'History'
  route_name: drucron_ui.job
  base_route: drucron_ui.job
drucron_ui.job_settings:
  title: 'Settings'
  route_name: drucron_ui.job_settings
  base_route: drucron_ui.job
  weight: 1
