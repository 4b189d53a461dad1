name: drucron jobs test
type: module
description: 'Jobs that a module declares, and several cron hooks in one module.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron_test
