name: drucron alerts
type: module
description: 'Sends a mail when something is wrong with cron, and calls a URL after each good run.'
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
configure: drucron_alerts.settings
dependencies:
  - drucron:drucron
