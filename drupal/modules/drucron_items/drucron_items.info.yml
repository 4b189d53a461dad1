name: drucron items
type: module
description: 'Commands that find, try, retry and discard single queue items.'
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron
