name: drucron alerts
type: module
description: "Sends a mail when cron's health changes, and calls a URL after each good run."
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
configure: drucron_alerts.settings
dependencies:
  - drucron:drucron
