drucron_ui.overview:
  title: 'Cron jobs and queues'
  description: 'See what cron is doing, and why it is not.'
  route_name: drucron_ui.overview
  parent: system.admin_config_system
  weight: 21
