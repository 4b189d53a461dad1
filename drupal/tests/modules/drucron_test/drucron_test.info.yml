name: drucron test
type: module
description: 'A cron hook and queue workers that do what a test tells them to.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
