name: drucron story test
type: module
description: 'Backlogs and queues whose services fail as a story says.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron_test
