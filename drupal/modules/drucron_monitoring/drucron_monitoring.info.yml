name: drucron monitoring
type: module
description: 'Shows each cron hook and each turn of a queue as a transaction of its own in New Relic and Sentry.'
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron
