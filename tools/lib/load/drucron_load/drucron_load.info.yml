name: drucron load
type: module
description: 'Queues and a cron hook for the benchmark and the soak test.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
