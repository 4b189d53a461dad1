name: drucron atomic queues
type: module
description: "Commits the writes of a queue's items together with their deletion, so that they happen exactly once."
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron
