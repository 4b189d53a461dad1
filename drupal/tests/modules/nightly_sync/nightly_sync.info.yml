name: Nightly sync
type: module
description: 'The example of docs/enqueueing.md.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron_enqueue
