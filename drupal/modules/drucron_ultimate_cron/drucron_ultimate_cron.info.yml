name: drucron import from Ultimate Cron
type: module
description: "Has the command that carries Ultimate Cron's schedules over. Uninstall it afterwards."
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron
