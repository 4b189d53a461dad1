name: drucron UI
type: module
description: "Shows cron's jobs and queues, what is wrong with them, and lets you change them."
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
configure: drucron_ui.overview
dependencies:
  - drucron:drucron
