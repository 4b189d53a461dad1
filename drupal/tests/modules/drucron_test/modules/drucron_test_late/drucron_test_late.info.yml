name: drucron test, late
type: module
description: 'A second scripted cron hook, which runs after the first.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron_test
