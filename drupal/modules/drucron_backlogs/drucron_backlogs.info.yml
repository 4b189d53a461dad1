name: drucron backlogs
type: module
description: 'Works the backlogs of Search API, Purge, Advanced Queue, Simplenews and Scheduler as they fill, and shows them in the status.'
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron
