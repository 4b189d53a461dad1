name: drucron enqueue
type: module
description: 'For developers: queues items in bulk, with a delay, once for each key, or as a group with a final step.'
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron
