name: Bookshop
type: module
description: 'The work of a made-up shop, for the demo of the pages. Its workers only take time.'
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron_enqueue
