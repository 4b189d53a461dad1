name: drucron enqueue test
type: module
description: 'Writes down the events of groups, and plays their scripts.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron_enqueue
  - drucron:drucron_test
