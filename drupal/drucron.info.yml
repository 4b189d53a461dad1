name: drucron
type: module
description: 'Runs cron and its queues through the drucron PHP extension.'
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
php: 8.2
