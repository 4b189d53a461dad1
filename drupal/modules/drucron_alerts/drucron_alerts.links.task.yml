drucron_alerts.settings:
  title: 'Alerts'
  route_name: drucron_alerts.settings
  base_route: system.cron_settings
  weight: 2
